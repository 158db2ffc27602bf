package intent

import (
	"slices"

	"terraform-provider-kubernetes/internal/fields/drift"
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

// added returns the edits that take drift out of the prior manifest again, in the fields that have
// just become computed. Without them the configured value would look new, and would be sent. For the
// same reason they also cover the computed fields of an object that has just been imported.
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

// asLive returns the edits that give computed fields their live values in the body. Leaving them out
// of the body would make the server remove those that only we hold.
func (f computedFields) asLive(live tree.Object) []tree.Edit {
	c := f.change
	var edits []tree.Edit
	for _, d := range drift.Compare(c.Before, live, f.schema) {
		place, found := f.follow(d.Path)
		if !found || !f.isLeft(place) || place[:len(place)-1].Get(c.After) == nil || c.Prior.Baseline.Accepted.Has(d) {
			continue
		}
		// Within an atomic value, a computed part comes wholly from the configuration or wholly from the
		// cluster.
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

// hasNewValue reports whether a conflict at a place may be forced because it is about a computed
// field, for which the configuration has a new value. A controller that sets a computed field inside
// an atomic value becomes the manager of all of that value. If it has changed other fields there too,
// the conflict stands.
func (f computedFields) hasNewValue(place tree.Path, sent, live tree.Object) bool {
	c := f.change
	if place == nil || f.isLeft(place) || !c.Kind.Stored(c.Policy.ComputedFields).Overlap(place) {
		return place != nil && f.isLeft(place)
	}
	return c.Prior == nil || !slices.ContainsFunc(drift.Compare(sent, live, f.schema), func(d drift.Difference) bool {
		return place.Covers(d.Path) && !f.isLeft(d.Path) && c.Prior.Baseline.Overwritten.Has(d.Declaration())
	})
}
