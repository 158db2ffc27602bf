package intent

import (
	"slices"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// computedFields works out what computed_fields means for one change.
type computedFields struct {
	change *Change
	schema *openapi.Schema
	// isLeft reports whether the configuration leaves a place to others.
	isLeft func(tree.Path) bool
	// forward leads from the prior manifest to the new one.
	forward openapi.Translator
}

func (c *Change) computed() computedFields {
	return computedFields{change: c, schema: c.Kind.Schema, isLeft: c.Policy.leftToOthers(c.Kind), forward: c.Kind.Schema.Translator(c.Before, c.After)}
}

// dropped returns the drift that the refresh did not write into the manifest,
// in fields that are no longer computed.
func (f computedFields) dropped() []tree.Edit {
	c := f.change
	wasLeft := c.Prior.Policy.leftToOthers(c.Kind)
	var edits []tree.Edit
	for _, d := range drift.Compare(c.Before, c.Prior.Seen, f.schema) {
		place, found := f.follow(d.Path)
		if wasLeft(d.Path) && (!found || !f.isLeft(place)) && !c.Prior.Baseline.Accepted.Has(d) {
			edits = append(edits, d.Edit())
		}
	}
	return edits
}

// added undoes the drift that the refresh did write, in fields that are computed
// from now on. That drift must not pass for a new configured value, and neither
// must the first value that is configured for an imported object.
func (f computedFields) added() []tree.Edit {
	c := f.change
	before, seen := f.schema.Translator(c.After, c.Before), f.schema.Translator(c.After, c.Prior.Seen)
	var edits []tree.Edit
	for _, d := range drift.Compare(c.After, c.Before, f.schema) {
		place, found := before.Translate(d.Path)
		imported := c.Prior.Baseline.TakeOver && seen.Lookup(d.Path) != nil
		if found && f.isLeft(d.Path) && (imported || c.Prior.Baseline.Overwritten.Has(d.Declaration())) {
			edits = append(edits, tree.Edit{Path: place, Value: d.Declared})
		}
	}
	return edits
}

// asLive sends computed fields as they are live. Leaving them out would remove
// those that only we hold.
func (f computedFields) asLive(live tree.Object) []tree.Edit {
	c := f.change
	var edits []tree.Edit
	for _, d := range drift.Compare(c.Before, live, f.schema) {
		place, found := f.follow(d.Path)
		if !found || !f.isLeft(place) || place[:len(place)-1].Get(c.After) == nil || c.Prior.Baseline.Accepted.Has(d) {
			continue
		}
		// Of an atomic value, all that is computed is the configuration's or the cluster's, never a mix.
		depth := len(f.schema.Unit(place, c.After))
		for !f.isLeft(place[:depth]) {
			depth++
		}
		if tree.Equal(d.Path[:depth].Get(c.Before), place[:depth].Get(c.After)) {
			edits = append(edits, tree.Edit{Path: place, Value: d.Live})
		}
	}
	return edits
}

// follow finds a place of the prior manifest in the new one. In an atomic list
// that has grown or shrunk, it follows an item that has not changed.
func (f computedFields) follow(path tree.Path) (tree.Path, bool) {
	c := f.change
	place, found := f.forward.Translate(path)
	if found {
		return place, true
	}
	item := path[:len(place)+1].Get(c.Before)
	list, _ := place.Get(c.After).([]any)
	at := slices.IndexFunc(list, func(other any) bool { return tree.Equal(item, other) })
	return place.Child(tree.Index(at)).Child(path[len(place)+1:]...), at >= 0
}

// hasNewValue reports whether we write to a place only because the
// configuration has changed, where others are expected to write too. A
// controller that sets a computed field inside an atomic value holds all of it,
// but what else it has changed there is still a conflict.
func (f computedFields) hasNewValue(place tree.Path, sent, live tree.Object) bool {
	c := f.change
	if place == nil || f.isLeft(place) || !c.Kind.Stored(c.Policy.ComputedFields).Overlap(place) {
		return place != nil && f.isLeft(place)
	}
	return c.Prior == nil || !slices.ContainsFunc(drift.Compare(sent, live, f.schema), func(d drift.Difference) bool {
		return place.Covers(d.Path) && !f.isLeft(d.Path) && c.Prior.Baseline.Overwritten.Has(d.Declaration())
	})
}
