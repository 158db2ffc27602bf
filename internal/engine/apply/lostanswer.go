package apply

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A lostAnswer finds out what has become of a write whose answer never came. A dry run of the same body
// tells whether the object came from it. The manager's name alone cannot, as most configurations share it.
type lostAnswer struct{ *Writer }

// IsNoVerdict reports whether a request failed before the server had judged it.
func IsNoVerdict(err error) bool {
	reason := cluster.Reason(err)
	return reason == cluster.Transient || reason == cluster.Interrupted
}

// confirmCreate settles a create that failed after a try whose answer was lost.
func (w lostAnswer) confirmCreate(ctx context.Context, sent tree.Object, failure error) (Result, error) {
	if IsNoVerdict(failure) {
		return unconfirmed(sent, failure)
	}
	live, err := w.Target.Object.Get(ctx)
	switch {
	case err != nil:
		return unconfirmed(sent, err)
	case live == nil && IsConflict(failure):
		return Result{}, NeedsQuiet.Missing(ErrVanished)
	case live == nil:
		return Result{}, failure
	}
	reconstructed, err := w.reconstructCreate(ctx, sent, live)
	switch {
	case err != nil:
		return unconfirmed(sent, err)
	case reconstructed == nil:
		return Result{}, w.nameTaken()
	}
	return Result{Sent: sent, After: live, reconstructed: reconstructed}, nil
}

// unconfirmed ends a create that may have taken effect. The object goes into
// state with an empty uid, which makes the next refresh or delete call [Writer.Created].
func unconfirmed(sent tree.Object, err error) (Result, error) {
	return Result{Sent: sent, After: withUID(sent, "")}, finalError{err}
}

func withUID(body tree.Object, uid string) tree.Object {
	object := tree.Copy(body)
	kinds.UIDPath.Set(object, uid)
	return object
}

// Created reports whether a live object came from creating this writer's manifest.
func (w *Writer) Created(ctx context.Context, live tree.Object) (bool, error) {
	reconstructed, err := lostAnswer{w}.reconstructCreate(ctx, w.Change.Whole(live), live)
	return reconstructed != nil, err
}

// reconstructCreate returns what creating sent gives, if live came from that, and otherwise nil.
func (w lostAnswer) reconstructCreate(ctx context.Context, sent, live tree.Object) (tree.Object, error) {
	ledger, roles := ownership.LedgerOf(live), ownership.Roles{Manager: w.Change.Policy.Manager}
	if !ledger.Has(roles.Ours) {
		return nil, nil
	}
	takenSince := ledger.Held(roles.Others)
	again, err := w.tryAgain(ctx, sent, live)
	if IsNoVerdict(err) || err == nil && holdsAlike(w.Change, live, again, takenSince) {
		return again, err
	}
	// Admission may change only what is created, or refuse every update.
	twin, twinErr := w.tryUnderFreeName(ctx, sent)
	switch {
	case IsNoVerdict(twinErr) || twinErr == nil && holdsAlike(w.Change, live, twin, takenSince):
		return twin, twinErr
	case twinErr == nil || cluster.Reason(err) == cluster.Invalid:
		return nil, nil
	}
	return nil, err
}

// tookEffect reports whether a failed update was carried out after all, by a try whose answer was
// lost. Starting over without this check would mistake that write for someone else's change.
func (w lostAnswer) tookEffect(ctx context.Context, failure error, sent, live tree.Object) bool {
	if _, unsent := errors.AsType[transferError](failure); unsent || !cluster.Uncertain(failure) {
		return false
	}
	again, err := w.tryAgain(ctx, sent, live)
	return err == nil && holdsAlike(w.Change, live, again, fieldpath.NewSet())
}

func (w lostAnswer) tryAgain(ctx context.Context, sent, live tree.Object) (tree.Object, error) {
	report.Conceal(ctx, w.Change.Secrets(live)...)
	body := w.Change.ApplyPatch(sent)
	kinds.UIDPath.Set(body, kinds.UID(live))
	return w.Target.Object.Apply(ctx, body, cluster.WriteOptions{Manager: w.Change.Policy.Manager, Force: true, DryRun: true})
}

// tryUnderFreeName asks what creating a body would give if its name were not taken.
func (w lostAnswer) tryUnderFreeName(ctx context.Context, sent tree.Object) (tree.Object, error) {
	twin, body := w.Target.Object, w.Change.ApplyPatch(sent)
	twin.Ref.Name = "dry-run-" + rand.String(8)
	kinds.NamePath.Set(body, twin.Ref.Name)
	answer, err := twin.Apply(ctx, body, cluster.WriteOptions{Manager: w.Change.Policy.Manager, DryRun: true})
	if err == nil {
		kinds.NamePath.Set(answer, w.Target.Ref.Name)
	}
	return answer, err
}

// holdsAlike reports whether we hold the same fields, with the same values, in
// a live object as in a dry run. In the dry run we may hold the spared ones too.
func holdsAlike(c *intent.Change, live, dryRun tree.Object, spared *fieldpath.Set) bool {
	ours := ownership.Roles{Manager: c.Policy.Manager}.Ours
	held, wouldHold := ownership.LedgerOf(live).Held(ours), ownership.LedgerOf(dryRun).Held(ours)
	return wouldHold.Difference(held).Difference(spared).Empty() && held.Difference(wouldHold).Empty() &&
		tree.Equal(c.Document(live).Extract(held), c.Document(dryRun).Extract(held))
}

// A finalError is the error of a create that may have made its object. It hides its cause so that
// [Applier.Patiently] does not try again, which would fail with "already exists".
type finalError struct{ error }
