package lifecycle

import (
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
