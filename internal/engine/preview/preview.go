// Package preview tries a change out for a plan, and decides what the server's
// answer means: an error, a warning, a replacement or nothing.
package preview

import (
	"cmp"
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A Previewer tries out the changes of one run.
type Previewer struct {
	Applier apply.Applier
	// Strict is strict_plans, which turns the warnings that predict a failed apply into errors.
	Strict bool
}

// A dryRunError is the failure of a dry run. It is told apart from a failed read because a plan may
// run with read-only credentials, while its apply has the right to write.
type dryRunError struct{ error }

func (e dryRunError) Unwrap() error { return e.error }

func ofDryRun(err error) error {
	if _, isAnswer := errors.AsType[*cluster.Error](err); !isAnswer {
		return err
	}
	return dryRunError{err}
}

// A Creation is a create to try out.
type Creation struct {
	Writer *apply.Writer
	// Predecessor, unless nil, names the object that this one replaces. It is deleted first, unless it Stays.
	Predecessor *kinds.Ref
	Stays       bool
	// AllowsLoss serves if the object is a CRD that exists.
	AllowsLoss bool
}

// An ExistsError means that the object's name is taken, although the plan deletes nothing there.
type ExistsError struct {
	// Live is nil if it cannot be read.
	Live tree.Object
	Ref  kinds.Ref
	// Manager is the field manager that the create would write as.
	Manager string
}

func (e *ExistsError) Error() string {
	if e.Live == nil {
		return apply.ExistsError(e.Ref.Stub()).Error()
	}
	return apply.ExistsError(e.Live).Error()
}

// Create tries out what creating a resource will do. If that is a write to an object that exists, the
// result has that object as Before.
func (p Previewer) Create(ctx context.Context, creation Creation) (apply.Result, error) {
	w := creation.Writer
	hasItsName := creation.Predecessor != nil && creation.Predecessor.Scoped(w.Target.Kind.Namespaced).Identity() == w.Target.Ref.Identity()
	isLeft, takesItsPlace := hasItsName && creation.Stays, hasItsName && !creation.Stays
	if mode := w.Change.Policy.Ownership; mode == intent.Patch || mode == intent.Adopt && !takesItsPlace || isLeft {
		live, err := w.Target.Object.Get(ctx)
		switch {
		case err != nil:
			return apply.Result{}, ofDryRun(err)
		case live != nil:
			return p.existing(ctx, creation, live, isLeft)
		case mode == intent.Patch:
			return apply.Result{}, nil
		}
	}
	err := w.TryCreate(ctx, takesItsPlace)
	switch {
	case cluster.Reason(err) == cluster.NoNamespace:
		return apply.Result{}, cmp.Or(w.TryElsewhere(ctx), err)
	case apply.IsConflict(err) && takesItsPlace:
		return apply.Result{}, nil
	case apply.IsConflict(err):
		return p.nameTaken(ctx, creation)
	case cluster.Reason(err) == cluster.Refused && creation.Predecessor != nil:
		return apply.Result{}, p.unlessFreed(ctx, creation, err)
	}
	return apply.Result{}, ofDryRun(err)
}

// existing gives the write to an object that exists the checks of an update.
func (p Previewer) existing(ctx context.Context, creation Creation, live tree.Object, isLeft bool) (apply.Result, error) {
	result, err := creation.Writer.TryExisting(ctx, live, isLeft)
	return result, p.assessed(ctx, creation.Writer, live, creation.AllowsLoss, err)
}

// assessed returns the error of a dry run, unless the write would lose data. A write waits for a webhook
// that is down and then goes ahead, so it needs that check as much as one whose dry run has passed.
func (p Previewer) assessed(ctx context.Context, w *apply.Writer, live tree.Object, allowsLoss bool, dryRun error) error {
	if dryRun != nil && cluster.Reason(dryRun) != cluster.WebhookDown {
		return ofDryRun(dryRun)
	}
	return cmp.Or(p.Assess(ctx, w, live, allowsLoss), ofDryRun(dryRun))
}

func (p Previewer) nameTaken(ctx context.Context, creation Creation) (apply.Result, error) {
	w := creation.Writer
	live, _ := w.Target.Object.Get(ctx)
	if live != nil && !kinds.IsTerminating(live) && w.IsHandedOver(live) {
		return p.existing(ctx, creation, live, false)
	}
	return apply.Result{}, &ExistsError{Live: live, Ref: w.Target.Ref, Manager: w.Change.Policy.Manager}
}

// unlessFreed returns the refusal of a create, or nil if deleting the predecessor may remove its cause
// by freeing a port or a share of a quota.
func (p Previewer) unlessFreed(ctx context.Context, creation Creation, refusal error) error {
	w := creation.Writer
	_, old, _ := p.Applier.Cluster.Find(report.Muted(ctx), *creation.Predecessor)
	if old == nil {
		return ofDryRun(refusal)
	}
	if whole := w.Change.Whole(nil); !tree.Equal(whole, w.Target.Kind.Rules.WithoutReserved(whole, old)) {
		if refusal = w.TryCreate(ctx, true); refusal == nil {
			return nil
		}
	}
	return ofDryRun(w.UnlessFreedBy(ctx, old, refusal))
}

// Update tries out an update.
func (p Previewer) Update(ctx context.Context, w *apply.Writer, allowsLoss bool) (apply.Result, error) {
	result, err := w.TryUpdate(ctx)
	switch {
	case result.Before == nil:
		return result, err
	case cluster.Reason(err) == cluster.StaleEntries:
		// The managedFields name a version that is gone, and only the apply may repair them. A dry run of a
		// create can still find out whether the manifest is invalid.
		if invalid := w.TryCreate(ctx, true); cluster.Reason(invalid) == cluster.Invalid {
			return result, invalid
		}
	case err == nil:
		warnOfMove(ctx, w, result)
	}
	return result, p.assessed(ctx, w, result.Before, allowsLoss, err)
}
