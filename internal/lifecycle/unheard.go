package lifecycle

import (
	"context"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// An unheardError is a create that may have taken effect, with no way to find out.
type unheardError struct{ error }

// recognise settles a create that failed after a try whose answer was lost.
func (c *change) recognise(ctx context.Context, x exchange, failure error) (exchange, error) {
	if reason := cluster.Reason(failure); reason == cluster.Passing || reason == cluster.Interrupted {
		return x, unheardError{failure}
	}
	live, err := c.Get(ctx)
	switch {
	case err != nil:
		return x, unheardError{err}
	case live == nil && isConflict(failure):
		return x, gap{error: errVanished, patience: briefly, fixed: true}
	case live == nil:
		return x, failure
	}
	ours, err := c.isOutcomeOf(ctx, x.sent, live)
	switch {
	case err != nil:
		return x, unheardError{err}
	case !ours && c.config.Ownership == Adopt:
		return x, gap{error: c.existsError(), patience: briefly, fixed: true}
	case !ours:
		return x, c.existsError()
	}
	x.answer = live
	return x, nil
}

// confirms reports whether live is the object in state. Only a create that was
// never heard of again, and so left no uid, puts that in doubt.
func (t target) confirms(ctx context.Context, prior Resource, live tree.Object) (bool, error) {
	if prior.Memory.Format == 0 || prior.uid() != "" {
		return true, nil
	}
	c, err := t.engine.prepare(ctx, &prior, &prior)
	if err != nil {
		return false, err
	}
	ours, err := c.isOutcomeOf(ctx, c.whole(live), live)
	if !ours && err == nil {
		report.Warn(ctx, report.Warning{
			Summary: t.Ref.String() + " was created by someone else",
			Detail:  "Terraform's own attempt to create it was cut short and did not take effect. The object is left alone.",
		})
	}
	return ours, err
}

// isOutcomeOf reports whether live came from sending a body to a name that was
// free. The manager's name alone cannot tell, as most configurations share it:
// sending the body again must also change nothing but what others have since taken.
func (c *change) isOutcomeOf(ctx context.Context, sent, live tree.Object) (bool, error) {
	ledger, roles := ownership.LedgerOf(live), ownership.Roles{Manager: c.config.Manager}
	if !ledger.Has(roles.Ours) {
		return false, nil
	}
	return c.isRepeat(ctx, sent, live, ledger.Held(roles.Others))
}

// tookEffect reports whether live shows an update that failed after a try whose
// answer was lost. A body worked out anew would take that write for someone else's.
func (c *change) tookEffect(ctx context.Context, failure error, sent, live tree.Object) bool {
	if !cluster.Uncertain(failure) {
		return false
	}
	repeats, err := c.isRepeat(ctx, sent, live, fieldpath.NewSet())
	return repeats && err == nil
}

// isRepeat reports whether sending a body would change none of our fields, and gain us none but the spared ones.
func (c *change) isRepeat(ctx context.Context, sent, live tree.Object, spared *fieldpath.Set) (bool, error) {
	c.conceal(ctx, c.config.Settings, live)
	again, err := attempt{change: c, dryRun: true}.send(ctx, sent, live, true)
	if cluster.Reason(err) == cluster.Invalid {
		// The body cannot even be applied to this object.
		return false, nil
	}
	if err != nil {
		return false, err
	}
	ours := ownership.Roles{Manager: c.config.Manager}.Ours
	held, heldAgain := ownership.LedgerOf(live).Held(ours), ownership.LedgerOf(again).Held(ours)
	return heldAgain.Difference(held).Difference(spared).Empty() && held.Difference(heldAgain).Empty() &&
		tree.Equal(c.document(live).Extract(held), c.document(again).Extract(held)), nil
}
