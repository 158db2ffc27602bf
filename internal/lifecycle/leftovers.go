package lifecycle

import (
	"context"
	"fmt"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// passes reports whether the server would take an attempt.
func (a attempt) passes(ctx context.Context, live tree.Object) bool {
	a.dryRun = true
	_, err := a.update(ctx, live)
	return err == nil
}

// reflections returns the server's copies of mirrored fields, from which it
// would put back a value that the change takes away. It returns nil if there are none.
func (c *change) reflections(live tree.Object) *fieldpath.Set {
	copies := fieldpath.NewSet()
	for _, change := range c.changes() {
		copied := c.reflectionOf(change.Path)
		place, found := c.kind.Schema.Translate(copied, c.after, live)
		if copied == nil || !found || place.Get(live) == nil {
			continue
		}
		if harmless := place.Get(live) == c.kind.Rules.Mirror.Default && tree.IsZero(change.Path.Get(c.after)); !harmless {
			copies.Insert(c.document(live).Field(place))
		}
	}
	spared := c.roles().Controls
	if c.config.Ownership == Patch {
		spared = c.roles().Others
	}
	if copies = copies.Difference(ownership.LedgerOf(live).Held(spared)); copies.Empty() {
		return nil
	}
	return copies
}

// reflectionOf returns the undeclared twin of a changed field, if the server would read it.
func (c *change) reflectionOf(changed tree.Path) tree.Path {
	mirror, parent := c.kind.Rules.Mirror, changed[:len(changed)-1]
	if mirror == nil || c.prior == nil || !tree.IsZero(parent.Child(mirror.Current).Get(c.after)) {
		return nil
	}
	twin, isMirrored := mirror.TwinOf(changed[len(changed)-1])
	if !isMirrored || !c.kind.Schema.At(parent).Names(string(twin)) || parent.Child(twin).Get(c.after) != nil {
		return nil
	}
	return parent.Child(twin)
}

// keepingInherited tries the change with the fields that another provider sent
// and the manifest drops left in place. Most are that provider's own defaults,
// which are no reason to replace a Job.
func (c *change) keepingInherited(ctx context.Context, live tree.Object) (attempt, bool) {
	a := attempt{change: c, keepInherited: true}
	if !c.takesOver() || !ownership.LedgerOf(live).Has(ownership.Inherited) || !a.passes(ctx, live) {
		return a, false
	}
	report.Warn(ctx, report.Warning{
		Summary: c.Ref.String() + " keeps fields from its previous provider",
		Detail: "The manifest leaves out fields that the previous provider sent and that cannot change in place, so they stay. " +
			"To have exactly the manifest, apply with -replace.",
	})
	return a, true
}

// clearingLeftovers tries the change without the fewest undeclared fields that
// let it pass. It may remove what the manifest alone would not bring about and no controller holds.
func (c *change) clearingLeftovers(ctx context.Context, live, alone tree.Object) (attempt, bool) {
	document, kept := c.document(live), ownership.LedgerOf(live).Held(c.roles().Controls)
	a := attempt{change: c, leftovers: fieldpath.NewSet()}
	for _, d := range drift.Compare(c.shape(live, Settings{}), alone, c.kind.Schema) {
		if field := document.Field(d.Lacking); len(field) > 0 && len(field) == len(d.Lacking) && !ownership.Touches(kept, field) {
			a.leftovers.Insert(field)
		}
	}
	if a.leftovers.Empty() || !a.passes(ctx, live) {
		return a, false
	}
	for _, field := range ownership.Members(a.leftovers) {
		if fewer := (attempt{change: c, leftovers: a.leftovers.Difference(fieldpath.NewSet(field))}); fewer.passes(ctx, live) {
			a = fewer
		}
	}
	if copies := c.reflections(live); copies != nil {
		a.leftovers = a.leftovers.Union(copies)
	}
	if manual := document.Outermost(ownership.Within(c.manualEdits(), a.leftovers)); len(manual) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: c.Ref.String() + " will lose undeclared fields",
			Detail:  fmt.Sprintf("The manifest cannot be applied beside %s, which someone added by hand.", manual),
		})
	}
	return a, true
}
