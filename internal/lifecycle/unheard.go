package lifecycle

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// unheard ends a create that may have taken effect, for the next refresh to find
// out. Its mark is an empty uid, since the delete of a replacement is sent no private state.
func unheard(x exchange, err error) (exchange, error) {
	x.answer = withUID(x.sent, "")
	return x, taintingError{err}
}

func withUID(body tree.Object, uid string) tree.Object {
	object := tree.Copy(body)
	kinds.UIDPath.Set(object, uid)
	return object
}

func (r *Resource) isUnheard() bool { return kinds.UIDPath.Get(r.lastSeen()) == "" }

// recognise settles a create that failed after a try whose answer was lost.
func (c *change) recognise(ctx context.Context, x exchange, failure error) (exchange, error) {
	if isNoVerdict(failure) {
		return unheard(x, failure)
	}
	live, err := c.Get(ctx)
	switch {
	case err != nil:
		return unheard(x, err)
	case live == nil && isConflict(failure):
		return x, gap{error: errVanished, patience: briefly, fixed: true}
	case live == nil:
		return x, failure
	}
	x.reenacted, err = c.reenactCreate(ctx, x.sent, live)
	switch {
	case err != nil:
		return unheard(x, err)
	case x.reenacted == nil && c.config.Ownership == Adopt:
		return x, gap{error: c.existsError(), patience: briefly, fixed: true}
	case x.reenacted == nil:
		return x, c.existsError()
	}
	x.answer = live
	return x, nil
}

// isNoVerdict reports whether a request failed before the server had judged it.
func isNoVerdict(err error) bool {
	reason := cluster.Reason(err)
	return reason == cluster.Passing || reason == cluster.Interrupted
}

// confirms reports whether live is the object in state. Only a create that was
// never heard of again puts that in doubt.
func (t target) confirms(ctx context.Context, prior Resource, live tree.Object) (bool, error) {
	if !prior.isUnheard() {
		return true, nil
	}
	c, err := t.engine.prepare(ctx, &prior, &prior)
	if err != nil {
		return false, err
	}
	reenacted, err := c.reenactCreate(ctx, c.whole(live), live)
	if err != nil {
		return false, &report.Noted{Err: err, Note: "Its create was cut short, and this dry run was to tell whether the object came from that. " +
			"If you know that it did, remove the resource from state and import it."}
	}
	if reenacted == nil && prior.Memory.Format == 0 && ownership.LedgerOf(live).Has(c.roles().Ours) {
		// Only private state knows what manifest_wo has sent.
		return false, errors.New("its create was cut short, and only a refresh can tell whether the object came from that. Run again without -refresh=false")
	}
	if reenacted == nil {
		report.Warn(ctx, report.Warning{
			Summary: t.Ref.String() + " is not what Terraform sent",
			Detail: "Terraform's attempt to create it was cut short, and someone else has created or changed it since. It is left alone. " +
				c.importAdvice(),
		})
	}
	return reenacted != nil, nil
}
