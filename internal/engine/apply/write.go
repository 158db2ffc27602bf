package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/crd"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
)

// A write takes one approach to changing an object that exists.
type write struct {
	writer   *Writer
	approach intent.Approach
	dryRun   bool
	// as, unless empty, is the field manager to write as in place of the configured one.
	as string
}

// mostTries bounds how often a write starts over on an object that keeps changing.
const mostTries = 20

// untilSettled writes to the object that live is a version of, and starts over when it loses a race.
func (w write) untilSettled(ctx context.Context, live tree.Object) (Result, error) {
	uid, pacer := kinds.UID(live), cluster.NewPacer()
	for try := 1; ; try++ {
		result, failure := w.once(ctx, live)
		if !w.dryRun && cluster.Reason(failure) == cluster.StaleEntries {
			failure = Repair(ctx, w.writer.Target.Object, live, failure)
		}
		if !lostRace(failure, try) || try > 1 && !pacer.Pause(ctx) {
			return result, failure
		}
		if try == mostTries {
			return result, &report.Noted{Err: failure, Note: "Someone else changed the object during every try, so the provider could not check whose fields it would overwrite. " +
				"Run again, or set force_conflicts = true in the field_manager block."}
		}
		var err error
		if live, err = w.writer.reread(ctx, uid); err != nil {
			return Result{}, err
		}
		if !w.dryRun && (lostAnswer{w.writer}).tookEffect(ctx, failure, result.Sent, live) {
			result.After = live
			return result, nil
		}
	}
}

// lostRace reports whether a write should start over from a fresh read. A conflict with a controller
// gets one more try too: the controller may have taken the field just after our read, and the next
// body then leaves it out.
func lostRace(err error, try int) bool {
	_, standing := errors.AsType[*intent.ConflictError](err)
	wrongUID := slices.ContainsFunc(cluster.Causes(err), func(cause cluster.Cause) bool { return cause.Field == "metadata.uid" })
	return cluster.Reason(err) == cluster.ObjectConflict || wrongUID || errors.Is(err, ErrRepaired) || standing && try == 1
}

// ErrRepaired means that a write failed for a reason that has just been removed.
var ErrRepaired = errors.New("its managedFields named a version that blocked the write")

// Repair mends the managedFields that have made a write fail. It returns
// [ErrRepaired], or else the failure that still stands.
func Repair(ctx context.Context, object cluster.Object, live tree.Object, failure error) error {
	repaired, err := crd.Repair(ctx, object, live)
	if repaired != nil {
		return ErrRepaired
	}
	return cmp.Or(err, failure)
}

func (w write) once(ctx context.Context, live tree.Object) (Result, error) {
	change := w.writer.Change
	report.Conceal(ctx, change.Secrets(live)...)
	mask.ConcealFreeText(ctx, live)
	if change.TakesOver() && !w.dryRun {
		// An error is ignored. Its only effect is that a default is later reported as an edit by hand.
		w.approach.Alone, _ = w.writer.tryAlone(ctx, live)
	}
	draft, err := change.Draft(live, w.approach)
	result := Result{Before: live, Sent: draft.Body, Removed: w.approach.Blocking}
	switch {
	case err != nil:
	case draft.Transfer.IsEmpty():
		result.After, err = w.sendYielding(ctx, draft.Body, live)
	case w.dryRun:
		result.After, err = w.tryAfterTransfer(ctx, draft, live)
	default:
		result.After, err = w.sendAfterTransfer(ctx, draft, live)
	}
	if !w.dryRun && cluster.Uncertain(err) {
		*w.writer.inDoubt = true
	}
	return result, err
}

// sendYielding applies a body. If that conflicts, and [intent.Change.CheckConflicts] allows it, it
// applies the body again by force.
func (w write) sendYielding(ctx context.Context, body, live tree.Object) (tree.Object, error) {
	answer, err := w.send(ctx, body, live, false)
	if cluster.Reason(err) != cluster.FieldConflict {
		return answer, err
	}
	var conflicts []intent.Conflict
	for _, cause := range cluster.Causes(err) {
		conflicts = append(conflicts, intent.Conflict{Field: cause.Field, Manager: cause.Manager()})
	}
	if err := w.writer.Change.CheckConflicts(conflicts, body, live); err != nil {
		return nil, err
	}
	return w.send(ctx, body, live, true)
}

func (w write) send(ctx context.Context, body, live tree.Object, force bool) (tree.Object, error) {
	change := w.writer.Change
	body = change.ApplyPatch(body)
	// With the uid, an apply can neither create the object nor hit a namesake.
	kinds.UIDPath.Set(body, kinds.UID(live))
	if force && !w.dryRun && !change.Policy.ForceConflicts {
		// Force must take only the fields that were just judged, unless all may be taken.
		kinds.ResourceVersion.Set(body, kinds.ResourceVersion.Get(live))
	}
	return w.writer.Target.Object.Apply(ctx, body, cluster.WriteOptions{Manager: cmp.Or(w.as, change.Policy.Manager), Force: force, DryRun: w.dryRun})
}
