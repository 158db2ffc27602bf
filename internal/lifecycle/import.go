package lifecycle

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Defaults are the settings of a resource that sets none.
var Defaults = Settings{Manager: DefaultManager, Ownership: Create, DeletionPolicy: Background}

// Import returns the state of an object that exists.
func (e *Engine) Import(ctx context.Context, ref kinds.Ref) (Resource, error) {
	t, live, err := e.read(ctx, ref)
	switch {
	case err != nil:
		return Resource{}, err
	case live == nil:
		return Resource{}, errors.New("it does not exist. Check its name and namespace, and which cluster the provider is set to")
	}
	return t.imported(Defaults, live), nil
}

// Find returns the states that importing the selected objects would give. It
// skips those that a controller owns, which are not for people to manage.
func (e *Engine) Find(ctx context.Context, search cluster.Search) ([]Resource, error) {
	t, err := e.target(ctx, kinds.Ref{APIVersion: search.APIVersion, Kind: search.Kind})
	if err != nil {
		return nil, err
	}
	report.About(ctx, "objects of kind "+search.Kind)
	// The server would count the skipped objects towards the limit.
	limit := search.Limit
	search.Limit = 0
	objects, err := t.Client.List(ctx, t.Kind, search.Query)
	if err != nil {
		return nil, err
	}
	var found []Resource
	for _, live := range slices.DeleteFunc(objects, ownership.BelongsToController) {
		if limit > 0 && int64(len(found)) == limit {
			break
		}
		t.Ref = kinds.RefOf(live)
		found = append(found, t.imported(Defaults, live))
	}
	return found, nil
}

// imported returns the state of an object that others have written so far.
func (t target) imported(s Settings, live tree.Object) Resource {
	manifest := t.document(live).Written(t.kind.Rules.Alias)
	t.kind.DropUnwritable(manifest)
	if !t.kind.Namespaced {
		tree.Paths{kinds.NamespacePath}.Delete(manifest)
	}
	memory := Memory{Format: memoryFormat, TakeOver: true, Authors: ownership.Authors(live)}
	var edits []tree.Edit
	for _, difference := range drift.Compare(t.fit(manifest), live, t.kind.Schema) {
		if isServersDoing(difference) {
			memory.Accepted = memory.Accepted.With(difference)
		} else {
			edits = append(edits, t.kind.AsWritten(difference.Edit(), manifest)...)
		}
	}
	manifest = masked(tree.Edited(manifest, edits), t.kind.Rules.Sensitive)
	outputs := t.view(s, t.fit(manifest), nil).outputs(t.shape(live, s))
	return Resource{Settings: s, Manifest: manifest, Outputs: outputs, Memory: memory}
}

// isServersDoing recognises a default and a dropped zero value, for state
// that has no record of what the server answered.
func isServersDoing(d drift.Difference) bool {
	return d.Declared == nil || d.Live == nil && tree.IsZero(d.Declared)
}

func masked(manifest tree.Object, sensitive tree.Paths) tree.Object {
	var edits []tree.Edit
	for _, pattern := range sensitive {
		for _, place := range pattern.Expand(manifest) {
			edits = append(edits, tree.Edit{Path: place, Value: morph.Mask(place.Get(manifest))})
		}
	}
	return tree.Edited(manifest, edits)
}

// Inherited returns the outputs for an object from another provider's state,
// which knows no sensitive_object and may be padded with nulls.
func Inherited(object tree.Object) Outputs {
	shaped := morph.Shape(tree.WithoutNulls(object), nil, nil)
	return view{sensitive: kinds.For(kinds.RefOf(object).GroupKind()).Sensitive}.outputs(shaped)
}

// incumbentComputed are the fields that hashicorp/kubernetes leaves to others by default.
var incumbentComputed = tree.Paths{kinds.Annotations, tree.At("metadata", "labels")}

// inheritedBaseline stands in for the record of the last write in the state of
// hashicorp/kubernetes. Its object holds the server's answer, but also any drift
// that a refresh has stored since; that shows in the field having changed hands.
func (r *refresh) inheritedBaseline() drift.Record {
	ours := ownership.LedgerOf(r.live).Held(r.roles().Ours)
	answered := drift.Record{}.With(drift.Compare(r.declared, r.fit(r.state.lastSeen()), r.kind.Schema)...)
	var accepted drift.Record
	for _, difference := range drift.Compare(r.declared, r.live, r.kind.Schema) {
		stillOurs := ours.Has(r.document(r.declared).Field(difference.Path))
		tolerated := r.state.ComputedFields == nil && incumbentComputed.Cover(difference.Path)
		if answered.Has(difference) && (stillOurs || tolerated) || isServersDoing(difference) && (stillOurs || difference.Live == nil) {
			accepted = accepted.With(difference)
		}
	}
	return accepted
}
