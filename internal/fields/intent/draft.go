package intent

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// An Approach says how a write deals with fields that the manifest does not declare.
type Approach struct {
	// Blocking holds the fields to remove because the server refuses the change while they are there. It
	// may be nil.
	Blocking *fieldpath.Set
	// KeepInherited leaves in place what another provider sent and the manifest drops.
	KeepInherited bool
	// Alone is what the server makes of the manifest by itself, without anyone else's fields. A takeover
	// uses it to recognise the server's defaults. It may be nil.
	Alone tree.Object
}

// A Draft is a change worked out against one version of the live object.
type Draft struct {
	// Transfer must be written first, unless it is empty. Ledger is the object's managedFields after it.
	Transfer ownership.Transfer
	Ledger   ownership.Ledger
	// Body is what to apply then.
	Body tree.Object
}

// Draft returns what an update of live sends.
func (c *Change) Draft(live tree.Object, approach Approach) (Draft, error) {
	d := drafter{change: c, live: live, roles: c.Roles(), approach: approach, before: c.Kind.Schema.Translator(c.After, c.Before)}
	ledger := ownership.LedgerOf(live)
	if c.IsMove() {
		ledger = c.Document(live).LedgerAtApply()
	}
	transfer := d.transfer(ledger)
	ledger, err := ledger.After(transfer, d.roles)
	if err != nil {
		return Draft{}, err
	}
	return Draft{Transfer: transfer, Ledger: ledger, Body: d.body(ledger)}, nil
}

type drafter struct {
	change   *Change
	live     tree.Object
	roles    ownership.Roles
	approach Approach
	// before leads from the new manifest to the prior one.
	before openapi.Translator
}

// body returns what to apply. Where the plan showed no change, it does not undo what someone else has
// done since. That also keeps a field under ignore_changes, which a provider is never told of, from
// being reset to an old value.
func (d drafter) body(ledger ownership.Ledger) tree.Object {
	c := d.change
	body := c.Whole(d.live)
	differences := drift.Compare(body, d.live, c.Kind.Schema)
	var edits []tree.Edit
	if c.Prior != nil && kinds.UID(c.Prior.Seen) == kinds.UID(d.live) {
		edits = slices.Concat(c.computed().asLive(d.live), d.removedByOthers(differences), d.asTyped(body, differences))
	}
	for _, path := range append(d.heldByOthers(body, ledger, differences), d.filled()...) {
		edits = append(edits, tree.Edit{Path: path})
	}
	return tree.Edited(body, edits)
}

// removedByOthers leaves out the unchanged fields that someone has removed.
func (d drafter) removedByOthers(differences []drift.Difference) []tree.Edit {
	c := d.change
	var edits []tree.Edit
	for _, difference := range differences {
		if difference.Lacking == nil || c.Prior.Baseline.Accepted.Has(difference) || c.WriteOnly.holds(difference.Path) {
			continue
		}
		// Part of an atomic value cannot be left out.
		if d.isUnchanged(difference.Lacking) && len(c.Kind.Schema.Unit(difference.Lacking, c.After)) == len(difference.Lacking) {
			edits = append(edits, difference.Edit())
		}
	}
	return edits
}

// heldByOthers returns the unchanged values of body that are no longer ours to
// send: a controller holds them, or a person has changed them since the plan.
func (d drafter) heldByOthers(body tree.Object, ledger ownership.Ledger, differences []drift.Difference) tree.Paths {
	var differing tree.PathSet
	var held tree.Paths
	for _, difference := range differences {
		differing.Add(difference.Path)
	}
	document, controlled := d.change.Document(body), ledger.Held(d.roles.Controls)
	for _, field := range ownership.Members(ledger.Held(d.roles.Others).Difference(ledger.Held(d.roles.Ours))) {
		path, found := document.Locate(field)
		if !found || !document.IsAtomic(path) || document.Schema.IsMergeKey(path) || !d.isUnchanged(path) {
			continue
		}
		if controlled.Has(field) || differing.Overlap(path) {
			held = append(held, path)
		}
	}
	return held
}

// isUnchanged reports whether the change has nothing new to say at a path into its body.
func (d drafter) isUnchanged(path tree.Path) bool {
	c := d.change
	if kinds.StampPath.Covers(path) {
		return false
	}
	if c.Prior == nil {
		// A create that adopts an object, or goes on with one, leaves a computed field to whoever has it.
		return c.Policy.Ownership != Patch && c.computed().isLeft(path)
	}
	return tree.Equal(path.Get(c.After), d.before.Lookup(path)) && !c.WriteOnly.sends(path)
}
