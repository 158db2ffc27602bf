package lifecycle

import (
	"slices"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// leftToOthers returns a test for the fields whose drift is no drift.
func (t target) leftToOthers(s Settings) func(tree.Path) bool {
	computed := append(t.kind.Stored(s.ComputedFields), kinds.LastApplied)
	return func(path tree.Path) bool { return computed.Cover(path) || t.engine.ignores(path) }
}

// noLongerComputed returns the drift that the refresh did not write into the manifest.
func (c *change) noLongerComputed(seen tree.Object) []tree.Edit {
	wasLeft, isLeft := c.leftToOthers(c.prior.Settings), c.leftToOthers(c.config.Settings)
	var edits []tree.Edit
	for _, d := range drift.Compare(c.before, seen, c.kind.Schema) {
		place, found := c.follow(d.Path)
		if wasLeft(d.Path) && (!found || !isLeft(place)) && !c.prior.Memory.Accepted.Has(d) {
			edits = append(edits, d.Edit())
		}
	}
	return edits
}

// newlyComputed undoes the drift that the refresh did write, which must not
// pass for a new configured value. Nor is an imported object's first one new.
func (c *change) newlyComputed(seen tree.Object) []tree.Edit {
	schema, isLeft := c.kind.Schema, c.leftToOthers(c.config.Settings)
	var edits []tree.Edit
	for _, d := range drift.Compare(c.after, c.before, schema) {
		place, found := schema.Translate(d.Path, c.after, c.before)
		imported := c.prior.Memory.TakeOver && schema.Lookup(d.Path, c.after, seen) != nil
		if found && isLeft(d.Path) && (imported || c.prior.Memory.Overwritten.Has(d.Declaration())) {
			edits = append(edits, tree.Edit{Path: place, Value: d.Declared})
		}
	}
	return edits
}

// keepComputed sends computed fields as they are live. Leaving them out would
// remove those that only we hold.
func (c *change) keepComputed(live tree.Object) []tree.Edit {
	var edits []tree.Edit
	schema, isLeft := c.kind.Schema, c.leftToOthers(c.config.Settings)
	for _, d := range drift.Compare(c.before, live, schema) {
		place, found := c.follow(d.Path)
		if !found || place[:len(place)-1].Get(c.after) == nil || !isLeft(place) || c.prior.Memory.Accepted.Has(d) {
			continue
		}
		// Of an atomic value, all that is computed is the configuration's or the cluster's, never a mix.
		depth := len(schema.Unit(place, c.after))
		for !isLeft(place[:depth]) {
			depth++
		}
		if tree.Equal(d.Path[:depth].Get(c.before), place[:depth].Get(c.after)) {
			edits = append(edits, tree.Edit{Path: place, Value: d.Live})
		}
	}
	return edits
}

// follow finds a place of the prior manifest in the new one. In an atomic list
// that has grown or shrunk, it follows an item that has not changed.
func (c *change) follow(path tree.Path) (tree.Path, bool) {
	place, found := c.kind.Schema.Translate(path, c.before, c.after)
	if found {
		return place, true
	}
	item := path[:len(place)+1].Get(c.before)
	list, _ := place.Get(c.after).([]any)
	at := slices.IndexFunc(list, func(other any) bool { return tree.Equal(item, other) })
	return place.Child(tree.Index(at)).Child(path[len(place)+1:]...), at >= 0
}

// isComputedAnew reports whether we write to a place only because the
// configuration has changed, where others are expected to write too. A
// controller that sets a computed field inside an atomic value holds all of it,
// but what else it has changed there is still a conflict.
func (c *change) isComputedAnew(place tree.Path, sent, live tree.Object) bool {
	isLeft := c.leftToOthers(c.config.Settings)
	if place == nil || isLeft(place) || !c.kind.Stored(c.config.ComputedFields).Overlap(place) {
		return place != nil && isLeft(place)
	}
	return c.prior == nil || !slices.ContainsFunc(drift.Compare(sent, live, c.kind.Schema), func(d drift.Difference) bool {
		return place.Covers(d.Path) && !isLeft(d.Path) && c.prior.Memory.Overwritten.Has(d.Declaration())
	})
}
