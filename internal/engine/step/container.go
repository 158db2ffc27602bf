package step

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
)

// A Namespace or a CRD is a container: deleting it deletes other objects.

// ErrInDeletedContainer ends the plan of an object whose container the same run deletes.
var ErrInDeletedContainer = errors.New(`Take this object out too, or keep that one with deletion_policy = "keep"`) //nolint:staticcheck // It follows a sentence.

// contents selects what goes with the object in state. It selects nothing unless that is a container.
func (o Object) contents() kinds.Contents {
	switch contents := kinds.For(o.Held.Ref.GroupKind()).Contents; {
	case contents == nil:
		return kinds.Contents{}
	case o.Held.Manifest == nil:
		return contents(o.Held.Ref.Stub())
	default:
		return contents(o.Held.Manifest)
	}
}

// isTakenOver reports whether another resource declares an object that one gives up. That resource may
// not have been planned yet.
func (e *Engine) isTakenOver(ctx context.Context, ref kinds.Ref) bool {
	if !e.Run.Await(ctx, func() bool { return e.Run.Steps(ref.Identity()).Declared() }) {
		return false
	}
	e.matchHandover(ctx, ref)
	return true
}

// checkVacated refuses to delete a container in which the run still declares an object.
func (e *Engine) checkVacated(ctx context.Context, o Object) error {
	inside := e.Run.Inside(o.contents(), run.Steps.Declared)
	if inside.Count == 0 || e.isTakenOver(ctx, o.Held.Ref) {
		return nil
	}
	return fmt.Errorf("deleting it would delete objects that the configuration still declares: %s. "+
		`Take those out too, or keep it with deletion_policy = "keep"`, inside)
}

// checkContainer is checkVacated for an object that is planned after its container.
func (e *Engine) checkContainer(ctx context.Context, ref kinds.Ref) error {
	container, isDeleted := e.Run.DeletedAround(ref.Identity())
	if !isDeleted || e.isTakenOver(ctx, container) {
		return nil
	}
	return fmt.Errorf("it is still declared, but would be deleted along with %s, which this plan deletes. %w", container, ErrInDeletedContainer)
}

// checkReplaceable refuses to replace a container within a bundle that goes on holding objects inside,
// since their steps would not show that they are lost.
func (e *Engine) checkReplaceable(o Object) error {
	inside := e.Run.Inside(o.contents(), func(steps run.Steps) bool { return steps.Plans(policy.None, policy.Update) })
	if !o.inBundle() || inside.Count == 0 {
		return nil
	}
	return fmt.Errorf("replacing it would delete objects that the configuration still declares: %s. Take those out, apply, and add them again", inside)
}

// spares reports, with a warning, whether an object that leaves must stay although no argument keeps it:
// the server never deletes it, or a bundle keeps an object inside it.
func (e *Engine) spares(ctx context.Context, o Object) bool {
	ref, why := o.Held.Ref, ""
	if kinds.IsPermanent(ref) {
		why = "The cluster never deletes it."
	} else if kept := e.Run.Inside(o.contents(), run.Steps.Kept); o.inBundle() && kept.Count > 0 {
		why = fmt.Sprintf("Deleting it would delete objects that are kept: %s. Delete it with kubectl once you no longer need them.", kept)
	}
	if why != "" {
		report.Warn(ctx, report.Warning{Summary: ref.String() + " stays in the cluster", Detail: why})
	}
	return why != ""
}
