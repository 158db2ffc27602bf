package intent

import (
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/openapi"
)

// WriteOnly is the part that manifest_wo plays in a change.
type WriteOnly struct {
	// Due means that the values are to be sent. Otherwise the live ones stay.
	Due bool
	// Outline has, without their values, the write-only fields that the object has once the change is made.
	Outline tree.Object

	schema *openapi.Schema
	// given is manifest_wo as configured, values is that fitted, and declared is the fitted manifest.
	given            any
	values, declared tree.Object
	// toOutline and toSent lead from the body to those fields.
	toOutline, toSent openapi.Translator
}

const displacedList = "manifest_wo sets this list too, and would take its place: its items have no key by which to merge them. " +
	"Put the whole list into manifest_wo alone"

func newWriteOnly(kind morph.Kind, config Config, declared tree.Object, prior *Prior) (WriteOnly, morph.Misfits) {
	w := WriteOnly{Due: config.WriteOnlyDue, schema: kind.Schema, given: config.WriteOnly, declared: declared}
	given, _ := config.WriteOnly.(tree.Object)
	values, misfits := kind.Fit(given)
	// Fit has resolved a namespace, which is for the manifest to say.
	tree.Paths{kinds.NamespacePath}.Delete(values)
	w.values = values
	for i := range misfits {
		misfits[i].Message += " (in manifest_wo)"
	}
	switch {
	case !w.Due && prior != nil:
		w.Outline, misfits = w.stillWriteOnly(prior.Baseline.WriteOnly), nil
	case len(values) > 0:
		w.Outline = morph.Outline(values, kind.Schema)
	case values != nil:
		// Private state omits an empty outline, and manifest_wo would then be sent again in every apply.
		w.Outline = tree.Object{"metadata": tree.Object{}}
	}
	w.toOutline, w.toSent = w.fromBodyTo(w.Outline), w.fromBodyTo(w.Sent())
	return w, append(misfits, w.displacedLists()...)
}

// displacedLists refuses a manifest of which manifest_wo would silently drop a part.
func (w WriteOnly) displacedLists() morph.Misfits {
	if w.values == nil {
		return nil
	}
	var misfits morph.Misfits
	for _, list := range morph.Displaced(w.declared, w.values, w.schema) {
		misfits = append(misfits, morph.Misfit{Fault: report.Fault{Path: list, Message: displacedList}})
	}
	return misfits
}

// stillWriteOnly takes out of an outline the fields that have moved into the manifest.
func (w WriteOnly) stillWriteOnly(outline tree.Object) tree.Object {
	values, declared := w.schema.Translator(outline, w.values), w.schema.Translator(outline, w.declared)
	var moved []tree.Edit
	for _, path := range morph.Placeholders(outline) {
		if !tree.IsUnknown(w.given) && values.Lookup(path) == nil && declared.Lookup(path) != nil {
			moved = append(moved, tree.Edit{Path: path})
		}
	}
	return tree.Edited(outline, moved)
}

// HasUnsentFields reports whether manifest_wo has gained or lost a field since it was last sent, and is not due.
func (w WriteOnly) HasUnsentFields() bool {
	if w.Due || tree.HasUnknown(w.given) {
		return false
	}
	exceeds := func(a, b tree.Object) bool {
		other := w.schema.Translator(a, b)
		return slices.ContainsFunc(morph.Placeholders(a), func(path tree.Path) bool { return other.Lookup(path) == nil })
	}
	configured := morph.Outline(w.values, w.schema)
	return exceeds(w.Outline, configured) || exceeds(configured, w.Outline)
}

// Sent returns the values that are due.
func (w WriteOnly) Sent() tree.Object {
	if !w.Due {
		return nil
	}
	return w.values
}

// holds reports whether a path into the body leads to a write-only field.
func (w WriteOnly) holds(path tree.Path) bool {
	return w.Outline != nil && w.toOutline.Lookup(path) != nil
}

// sends reports whether a path into the body leads to a write-only value that is due.
func (w WriteOnly) sends(path tree.Path) bool { return w.Sent() != nil && w.toSent.Lookup(path) != nil }

func (w WriteOnly) fromBodyTo(fields tree.Object) openapi.Translator {
	if fields == nil {
		return openapi.Translator{}
	}
	return w.schema.Translator(morph.Merge(w.declared, fields, w.schema), fields)
}

// over returns a fitted manifest with a placeholder for each write-only value.
func (w WriteOnly) over(fitted tree.Object) tree.Object {
	return morph.Merge(fitted, w.Outline, w.schema)
}

// resolve returns a fitted manifest with the write-only fields, and with a value for each placeholder.
func (w WriteOnly) resolve(fitted, live tree.Object) tree.Object {
	if w.Due {
		return morph.Resolve(morph.Merge(fitted, w.values, w.schema), w.schema, live)
	}
	// The live values must be sent again, or the server would remove them. One
	// that it has lost is better restored than left out.
	if tree.HasUnknown(w.values) {
		return morph.Resolve(w.over(fitted), w.schema, live)
	}
	return morph.Resolve(w.over(fitted), w.schema, live, w.values)
}
