package lifecycle

import (
	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// whole returns all that the configuration says of the object, with the live
// values for those that only the cluster holds.
func (c *change) whole(live tree.Object) tree.Object {
	over := c.writeOnly
	if !sendsWriteOnly(c.prior, c.config) {
		// They must be sent again, or the server would remove them.
		over = c.outline()
	}
	return morph.Resolve(morph.Merge(c.declared, over, c.kind.Schema), live, c.kind.Schema)
}

// body returns what an update sends. Where the plan showed no change, it sends
// no value over one that someone else has written meanwhile. That is how
// ignore_changes, which a provider never sees, sends nothing stale.
func (c *change) body(live tree.Object, ledger ownership.Ledger) tree.Object {
	body := c.whole(live)
	differences := drift.Compare(body, live, c.kind.Schema)
	edits := c.keepComputed(differences)
	for _, path := range c.heldByOthers(body, ledger, differences) {
		edits = append(edits, tree.Edit{Path: path})
	}
	return tree.Edited(body, edits)
}

// keepComputed sends computed fields as they are live. Leaving them out would
// remove those that only we hold.
func (c *change) keepComputed(differences []drift.Difference) []tree.Edit {
	if c.prior == nil {
		return nil
	}
	var edits []tree.Edit
	isLeft := c.leftToOthers(c.config.Settings)
	for _, d := range differences {
		if isLeft(d.Path) && c.isSettled(d.Path) && !c.prior.Memory.Accepted.Has(d) {
			edits = append(edits, tree.Edit{Path: d.Path, Value: d.Live})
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
	if !tree.Equal(path.Get(c.after), c.kind.Schema.Lookup(path, c.after, c.before)) {
		return false
	}
	if c.writeOnly == nil {
		return true
	}
	merged := morph.Merge(c.declared, c.writeOnly, c.kind.Schema)
	return c.kind.Schema.Lookup(path, merged, c.writeOnly) == nil
}

// accepted returns the record of a write: where the answer differs from what
// was sent, and what still holds of the earlier record for what was not sent.
func (c *change) accepted(sent, answer tree.Object) drift.Record {
	// Not even a fingerprint of a write-only value may be stored.
	sent = morph.Merge(sent, c.outline(), c.kind.Schema)
	record := drift.Record{}.With(drift.Compare(sent, answer, c.kind.Schema)...)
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
