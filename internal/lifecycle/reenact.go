package lifecycle

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/tree"
)

// When the answer to a write is lost, a dry run of the same body tells whether
// the object came from it. The manager's name alone cannot, as most configurations share it.

// reenactCreate returns what creating sent gives, if live came from that, and otherwise nil.
func (c *change) reenactCreate(ctx context.Context, sent, live tree.Object) (tree.Object, error) {
	ledger, roles := ownership.LedgerOf(live), ownership.Roles{Manager: c.config.Manager}
	if !ledger.Has(roles.Ours) {
		return nil, nil
	}
	takenSince := ledger.Held(roles.Others)
	again, err := c.tryAgain(ctx, sent, live)
	if isNoVerdict(err) || err == nil && c.holdsAlike(live, again, takenSince) {
		return again, err
	}
	// Admission may change only what is created, or refuse every update.
	twin, twinErr := c.tryTwin(ctx, sent)
	switch {
	case isNoVerdict(twinErr) || twinErr == nil && c.holdsAlike(live, twin, takenSince):
		return twin, twinErr
	case twinErr == nil || cluster.Reason(err) == cluster.Invalid:
		return nil, nil
	}
	return nil, err
}

// tookEffect reports whether live shows an update that failed after a try whose
// answer was lost. A body worked out anew would take that write for someone else's.
func (c *change) tookEffect(ctx context.Context, failure error, sent, live tree.Object) bool {
	if _, unsent := errors.AsType[transferError](failure); unsent || !cluster.Uncertain(failure) {
		return false
	}
	again, err := c.tryAgain(ctx, sent, live)
	return err == nil && c.holdsAlike(live, again, fieldpath.NewSet())
}

func (c *change) tryAgain(ctx context.Context, sent, live tree.Object) (tree.Object, error) {
	c.conceal(ctx, c.config.Settings, live)
	return attempt{change: c, dryRun: true}.send(ctx, sent, live, true)
}

// tryTwin asks what creating a body would give under a name that is free.
func (c *change) tryTwin(ctx context.Context, sent tree.Object) (tree.Object, error) {
	twin, name := c.Object, tree.At("metadata", "name")
	twin.Ref.Name = "dry-run-" + rand.String(8)
	body := c.patchOf(sent)
	name.Set(body, twin.Ref.Name)
	answer, err := twin.Apply(ctx, body, cluster.WriteOptions{Manager: c.config.Manager, DryRun: true})
	if err == nil {
		name.Set(answer, c.Ref.Name)
	}
	return answer, err
}

// holdsAlike reports whether we hold the same fields, with the same values, in
// a live object as in a dry run. In that we may hold the spared ones too.
func (c *change) holdsAlike(live, dryRun tree.Object, spared *fieldpath.Set) bool {
	ours := ownership.Roles{Manager: c.config.Manager}.Ours
	held, wouldHold := ownership.LedgerOf(live).Held(ours), ownership.LedgerOf(dryRun).Held(ours)
	return wouldHold.Difference(held).Difference(spared).Empty() && held.Difference(wouldHold).Empty() &&
		tree.Equal(c.document(live).Extract(held), c.document(dryRun).Extract(held))
}
