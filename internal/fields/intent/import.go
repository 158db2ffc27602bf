package intent

import (
	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Imported returns the manifest and the baseline for an object that others have
// written so far. The manifest has a placeholder for each sensitive value.
func Imported(kind morph.Kind, live tree.Object) (tree.Object, Baseline) {
	return asLive(kind, live, Document(kind, live).Written(kind.Rules.Alias))
}

// asLive makes a guess at an object's manifest agree with the object.
func asLive(kind morph.Kind, live, manifest tree.Object) (tree.Object, Baseline) {
	kind.DropUnwritable(manifest)
	if !kind.Namespaced {
		tree.Paths{kinds.NamespacePath}.Delete(manifest)
	}
	var accepted []drift.Difference
	var edits []tree.Edit
	for _, difference := range drift.Compare(Refit(kind, manifest), live, kind.Schema) {
		if isServersDoing(difference) {
			accepted = append(accepted, difference)
		} else {
			edits = append(edits, kind.AsWritten(difference.Edit(), manifest)...)
		}
	}
	baseline := Baseline{TakeOver: true, Authors: ownership.Authors(live), Accepted: drift.Record{}.With(accepted...)}
	return masked(tree.Edited(manifest, edits), append(mask.Copies(live), kind.Rules.Sensitive...)), baseline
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

// incumbentComputed are the fields that hashicorp/kubernetes leaves to others by default.
var incumbentComputed = tree.Paths{kinds.Annotations, tree.At("metadata", "labels")}

// InheritedBaseline builds a baseline for state from hashicorp/kubernetes, which has none. That
// provider's object attribute holds the server's answer to the last write, mixed with any drift that a
// refresh has stored since. A difference is taken for drift if another manager now holds the field.
func InheritedBaseline(kind morph.Kind, prior Prior, live tree.Object) Baseline {
	declared := Refit(kind, prior.Manifest)
	ours := ownership.LedgerOf(live).Held(ownership.Roles{Manager: prior.Policy.Manager}.Ours)
	answered := drift.Record{}.With(drift.Compare(declared, Refit(kind, prior.Seen), kind.Schema)...)
	var accepted []drift.Difference
	for _, difference := range drift.Compare(declared, live, kind.Schema) {
		stillOurs := ours.Has(Document(kind, declared).Field(difference.Path))
		tolerated := prior.Policy.ComputedFields == nil && incumbentComputed.Cover(difference.Path)
		if answered.Has(difference) && (stillOurs || tolerated) || isServersDoing(difference) && (stillOurs || difference.Live == nil) {
			accepted = append(accepted, difference)
		}
	}
	// That provider has no patches, so this one comes from a move.
	isMoved := prior.Policy.Ownership == Patch
	return Baseline{Accepted: drift.Record{}.With(accepted...), Inherited: true, Moved: isMoved, TakeOver: isMoved}
}
