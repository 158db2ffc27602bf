package intent

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// transfer returns the fields that must change hands for the coming apply to take them over or remove them.
func (d drafter) transfer(ledger ownership.Ledger) ownership.Transfer {
	t := ownership.Transfer{
		Released: d.defaults(ledger), Disowned: d.disowned(ledger), SparesPeople: d.change.Policy.Ownership == Patch, APIVersion: tree.Text(d.live, "apiVersion"),
	}
	t.Claimed = d.claimed(ledger).Difference(t.Disowned).Difference(d.filledFields())
	if blocking := d.approach.Blocking; blocking != nil && !blocking.Empty() {
		t.Seized = blocking.Union(ownership.Filter(ownership.Within(ledger.Held(ownership.Anyone), blocking), d.change.Document(d.live).Holds))
		t.Claimed, t.Disowned = t.Claimed.Union(t.Seized), t.Disowned.Difference(t.Seized)
	}
	// The old provider's manager yields only in this write, so what stays of its fields goes to one that always does.
	left := ledger.Held(func(e ownership.Entry) bool { return ownership.Inherited(e) && d.roles.Yields(e) }).Difference(t.Claimed).Difference(t.Released)
	t.Released, t.Disowned = t.Released.Union(left), t.Disowned.Union(ownership.Filter(left, d.change.Document(d.live).Holds))
	return t
}

// disowned returns the fields that must stay although we hold them and will not send them.
func (d drafter) disowned(ledger ownership.Ledger) *fieldpath.Set {
	c := d.change
	adopts := c.Prior == nil && c.Policy.Ownership == Adopt || c.IsMove() && c.TakesOver()
	computed := c.Kind.Stored(c.Policy.ComputedFields)
	if !adopts && len(computed) == 0 {
		return fieldpath.NewSet()
	}
	live, declared := c.Document(d.live), c.Document(c.WriteOnly.over(c.Declared))
	held := ledger.Held(d.roles.Ours)
	if adopts {
		// An earlier state, or a resource such as kubernetes_labels, may have written them under the same manager's name.
		return ownership.Filter(held, func(field fieldpath.Path) bool {
			return live.Holds(field) && !declared.Holds(field) && !live.IsStamp(field)
		})
	}
	// A scalar that leaves the manifest for computed_fields, as replicas do for an autoscaler, keeps its value.
	return ownership.Filter(held.Union(ledger.Held(d.roles.Yields)), func(field fieldpath.Path) bool {
		path, found := live.Locate(field)
		names := func(pattern tree.Path) bool { return len(pattern) == len(path) && pattern.Covers(path) }
		return found && tree.IsScalar(path.Get(d.live)) && slices.ContainsFunc(computed, names) &&
			c.Document(c.Before).Holds(field) && !declared.Holds(field) && declared.Holds(ownership.EnclosingItem(field))
	})
}

func (d drafter) claimed(ledger ownership.Ledger) *fieldpath.Set {
	c := d.change
	yielded, claimed := ledger.Held(d.roles.Yields), fieldpath.NewSet()
	if yielded.Empty() {
		return claimed
	}
	after := c.Document(c.WriteOnly.over(c.Declared))
	if c.TakesOver() {
		claimed = claimed.Union(ownership.Filter(yielded, after.Holds))
	}
	if c.Prior == nil {
		return claimed
	}
	before := c.Document(morph.Merge(c.Before, c.Prior.Baseline.WriteOnly, c.Kind.Schema))
	if c.IsMove() && c.Policy.Ownership == Patch {
		return d.takenAlong(ledger, before, after)
	}
	for _, name := range c.managers().formerNames() {
		claimed = claimed.Union(ledger.Held(ownership.Roles{Manager: name}.Ours))
	}
	return claimed.Union(ownership.Dropped(d.droppable(ledger), before, after, c.TakesOver())).Union(d.stillManual(after))
}

// droppable returns the fields of other managers that go if the manifest drops them.
func (d drafter) droppable(ledger ownership.Ledger) *fieldpath.Set {
	c, inherited := d.change, ledger.Held(ownership.Inherited)
	switch {
	case c.Policy.Ownership == Patch || c.IsMove() && d.approach.KeepInherited:
		// Another manager that has set a patch's field too may be the object's owner.
		return fieldpath.NewSet()
	case c.IsMove():
		return inherited.Difference(fieldpath.NewSet(replicas))
	case d.approach.KeepInherited:
		return ledger.Held(d.roles.Yields).Difference(inherited)
	}
	return ledger.Held(d.roles.Yields)
}

// stillManual returns the edits by hand to revert, which are those that the plan showed and that no
// controller has come to share since. A later edit is included only if it is inside a list item that
// is removed.
func (d drafter) stillManual(declared ownership.Document) *fieldpath.Set {
	c := d.change
	manual, reverted := fieldpath.NewSet(), c.reverted()
	if reverted.Empty() {
		return manual
	}
	items := ownership.Filter(reverted, func(field fieldpath.Path) bool { return field[len(field)-1].FieldName == nil })
	survey := ownership.Survey{Live: c.Document(d.live), Declared: declared, Roles: d.roles, Spared: c.computed().isLeft}
	for _, fields := range survey.ManualEdits() {
		manual = manual.Union(fields.Intersection(reverted)).Union(ownership.Within(fields, items))
	}
	return manual
}

// defaults returns the fields that the server filled in and credited to whoever
// created an adopted object. They would otherwise pass for edits by hand.
func (d drafter) defaults(ledger ownership.Ledger) *fieldpath.Set {
	c, alone := d.change, d.approach.Alone
	if alone == nil {
		return fieldpath.NewSet()
	}
	live, declared := c.Document(d.live), c.Document(c.Declared)
	byDefault := c.Kind.Schema.Translator(d.live, alone)
	return ownership.Filter(ledger.Held(d.roles.Yields), func(field fieldpath.Path) bool {
		path, found := live.Locate(field)
		return found && !declared.Holds(field) && tree.Equal(path.Get(d.live), byDefault.Lookup(path))
	})
}
