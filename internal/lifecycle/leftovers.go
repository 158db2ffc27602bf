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
	if manual := document.Outermost(ownership.Within(c.manualEdits(), a.leftovers)); len(manual) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: c.Ref.String() + " will lose undeclared fields",
			Detail:  fmt.Sprintf("The manifest cannot be applied beside %s, which someone added by hand.", manual),
		})
	}
	return a, true
}
