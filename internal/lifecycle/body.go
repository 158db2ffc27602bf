package lifecycle

import (
	"slices"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// body returns what an update sends. Where the plan showed no change, it undoes
// nothing that someone else has done meanwhile. That is how ignore_changes,
// which a provider never sees, sends nothing stale.
func (c *change) body(live tree.Object, ledger ownership.Ledger) tree.Object {
	body := c.whole(live)
	differences := drift.Compare(body, live, c.kind.Schema)
	var edits []tree.Edit
	if c.prior != nil && c.prior.uid() == kinds.UID(live) {
		edits = append(c.keepComputed(live), c.keepRemoved(differences)...)
	}
	for _, path := range c.heldByOthers(body, ledger, differences) {
		edits = append(edits, tree.Edit{Path: path})
	}
	return tree.Edited(body, edits)
}

// keepComputed sends computed fields as they are live. Leaving them out would
// remove those that only we hold.
func (c *change) keepComputed(live tree.Object) []tree.Edit {
	var edits []tree.Edit
	schema, isLeft := c.kind.Schema, c.leftToOthers(c.config.Settings)
	for _, d := range drift.Compare(c.before, live, schema) {
		place, found := c.follow(d.Path)
		if !found || place[:len(place)-1].Get(c.after) == nil || !isLeft(d.Path) || c.prior.Memory.Accepted.Has(d) {
			continue
		}
		// Of an atomic value, all that is computed is the configuration's or the cluster's, never a mix.
		depth := len(schema.Unit(place, c.after))
		for !isLeft(d.Path[:depth]) {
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

// keepRemoved leaves out the unchanged fields that someone has removed.
func (c *change) keepRemoved(differences []drift.Difference) []tree.Edit {
	var edits []tree.Edit
	for _, d := range differences {
		if d.Lacking == nil || c.prior.Memory.Accepted.Has(d) || c.isWriteOnly(d.Path, c.writeOnly.outline) {
			continue
		}
		// Part of an atomic value cannot be left out.
		if c.isSettled(d.Lacking) && len(c.kind.Schema.Unit(d.Lacking, c.after)) == len(d.Lacking) {
			edits = append(edits, d.Edit())
		}
	}
	return edits
}

// heldByOthers returns the unchanged values of body that are no longer ours to
// send: a controller holds them, or a person has changed them since the plan.
func (c *change) heldByOthers(body tree.Object, ledger ownership.Ledger, differences []drift.Difference) tree.Paths {
	var differing, held tree.Paths
	for _, d := range differences {
		differing = append(differing, d.Path)
	}
	roles, document := c.roles(), c.document(body)
	controlled := ledger.Held(roles.Controls)
	for _, field := range ownership.Members(ledger.Held(roles.Others).Difference(ledger.Held(roles.Ours))) {
		path, found := document.Locate(field)
		if !found || !document.IsAtomic(path) || c.kind.Schema.IsMergeKey(path) || !c.isSettled(path) {
			continue
		}
		if controlled.Has(field) || differing.Overlap(path) {
			held = append(held, path)
		}
	}
	return held
}

// isSettled reports whether this change has nothing new to say at a path into its body.
func (c *change) isSettled(path tree.Path) bool {
	if c.prior == nil {
		// An adoption does not create the object, so it leaves a computed field to whoever has it.
		return c.config.Ownership == Adopt && c.leftToOthers(c.config.Settings)(path)
	}
	return tree.Equal(path.Get(c.after), c.kind.Schema.Lookup(path, c.after, c.before)) && !c.isWriteOnly(path, c.writeOnly.sentValues())
}

// isWriteOnly reports whether the given write-only fields reach a path into the body.
func (c *change) isWriteOnly(path tree.Path, fields tree.Object) bool {
	return fields != nil && c.kind.Schema.Lookup(path, morph.Merge(c.declared, fields, c.kind.Schema), fields) != nil
}

// accepted returns the record of a write: where the answer differs from what
// was sent, and what still holds of the earlier record for what was not sent.
func (c *change) accepted(sent, answer tree.Object) drift.Record {
	// Not even a fingerprint of a write-only value may be stored.
	record := drift.Record{}.With(drift.Compare(c.withOutline(sent), answer, c.kind.Schema)...)
	if c.prior == nil {
		return record
	}
	for _, d := range drift.Compare(c.declared, answer, c.kind.Schema) {
		if c.prior.Memory.Accepted.Has(d) {
			record = record.With(d)
		}
	}
	return record
}
