package apply

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/crd"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

var (
	// ErrVanished means that there is no object to update.
	ErrVanished  = errors.New("it was deleted after Terraform last read it, so nothing was written. Plan again, to create it anew")
	errRecreated = errors.New("it was deleted and created again by someone else after Terraform last read it, so nothing was written. " +
		"Plan again, to see how the new object differs")
)

// update sends nothing if only state changes.
func (w *Writer) update(ctx context.Context) (Result, error) {
	live, err := w.current(ctx)
	if err != nil || !w.Change.Writes() {
		return Result{After: live}, err
	}
	result, err := w.exclusively(func() (Result, error) {
		if err := checkInPlace(w.Change); err != nil {
			return Result{Before: live}, err
		}
		return w.overwrite(ctx, live, false)
	})
	return result, WithRemedy(err, "This was not known at plan, so nothing was deleted. Plan again: the object is then replaced, if replace_on_immutable allows that.")
}

// TryUpdate tries an update out. After an error, Before is nil if the object could not even be read.
func (w *Writer) TryUpdate(ctx context.Context) (Result, error) {
	live, err := w.current(ctx)
	if err != nil {
		return Result{}, err
	}
	if err := checkInPlace(w.Change); err != nil {
		return Result{Before: live}, err
	}
	result, err := w.overwrite(ctx, live, true)
	if result.Before == nil {
		result.Before = live
	}
	return result, err
}

// overwrite writes to an object that exists, or tries that out.
func (w *Writer) overwrite(ctx context.Context, live tree.Object, dryRun bool) (Result, error) {
	if vet := w.request.Vet; vet != nil && !dryRun {
		if err := vet(ctx, w, live); err != nil {
			return Result{}, err
		}
	}
	if w.Target.Kind.Rules.Defines != nil && w.Change.Policy.Ownership != intent.Patch {
		if bridge, dropsVersion := crd.Bridge(live, w.Change.Whole(live)); dropsVersion {
			return migration{writer: w, live: live}.run(ctx, bridge, dryRun)
		}
	}
	return w.overwriteAtOnce(ctx, live, dryRun)
}

// overwriteAtOnce looks for an approach that the server takes, if it finds the plain one invalid.
func (w *Writer) overwriteAtOnce(ctx context.Context, live tree.Object, dryRun bool) (Result, error) {
	first := write{writer: w, approach: intent.Approach{Blocking: intent.Obstacles{Change: w.Change, Live: live}.MirroredCopies()}}
	// A takeover from another provider begins with a dry run. If it is refused, the diagnosis needs the
	// inherited fields under their old manager, and a real transfer cannot always be undone.
	first.dryRun = dryRun || w.Change.TakesOver() && ownership.LedgerOf(live).Has(ownership.Inherited)
	result, refusal := first.untilSettled(ctx, live)
	if first.dryRun != dryRun && !mayBeImmutable(w.Change.Policy, refusal) {
		first.dryRun = false
		result, refusal = first.untilSettled(ctx, live)
	}
	if !mayBeImmutable(w.Change.Policy, refusal) {
		return result, refusal
	}
	approach, err := diagnosis{writer: w, live: result.Before, refusal: refusal}.examine(ctx)
	if err != nil {
		return result, err
	}
	return write{writer: w, dryRun: dryRun, approach: *approach}.untilSettled(ctx, result.Before)
}

// current returns the object that an update starts from.
func (w *Writer) current(ctx context.Context) (tree.Object, error) {
	live, uid := w.request.Live, kinds.UID(w.Change.Prior.Seen)
	if live != nil && kinds.UID(live) == uid && live["apiVersion"] == w.Target.Ref.APIVersion {
		return live, nil
	}
	return w.reread(ctx, uid)
}

// reread returns the object, if it still is the one with the given uid.
func (w *Writer) reread(ctx context.Context, uid string) (tree.Object, error) {
	live, err := w.Target.Object.Get(ctx)
	switch {
	case err != nil:
		return nil, err
	case live == nil:
		return nil, ErrVanished
	case w.Change.Policy.Ownership == intent.Patch && w.steps().Wrote(func(step run.Step) bool { return step.UID == kinds.UID(live) }):
		// The object's own resource has replaced it in this apply.
	case uid != "" && kinds.UID(live) != uid:
		return nil, errRecreated
	}
	return live, nil
}

// tryAlone asks what the object would be if the configuration were all of it.
func (w *Writer) tryAlone(ctx context.Context, live tree.Object) (tree.Object, error) {
	body := w.Target.Kind.Sendable(w.Change.Whole(live))
	for try := 1; ; try++ {
		// A custom resource cannot be overwritten without its version.
		kinds.ResourceVersion.Set(body, kinds.ResourceVersion.Get(live))
		answer, err := w.Target.Object.TryOverwrite(ctx, body)
		if cluster.Reason(err) != cluster.ObjectConflict || try == mostTries {
			return answer, err
		}
		if live, err = w.reread(ctx, kinds.UID(live)); err != nil {
			return nil, err
		}
	}
}
