package step

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// Terraform plans resources in any order. So each records its step and then looks for one that clashes
// with it, and the later of the two finds the pair. No wait and no file has a part in that.

// A clashError is about the steps of two resources.
type clashError struct{ error }

// IsClash reports whether a plan has failed over the step of another resource. Unlike other errors, that
// stands even if this resource's configuration has not changed.
func IsClash(err error) bool {
	_, isClash := errors.AsType[clashError](err)
	return isClash
}

const explicitMove = `If a resource has a new address, add a moved block. Otherwise set ownership = "adopt" on the resource that declares the object, ` +
	`and in the same apply give the other deletion_policy = "keep" or a removed block`

// checkMove looks for a resource that gives an object up and another that declares it. The object is then
// deleted and made again, unless that would lose it.
func (e *Engine) checkMove(ctx context.Context, ref kinds.Ref) error {
	giver, taker, moves := e.Run.Steps(ref.Identity()).Move()
	if !moves || giver.Holds == nil || e.Run.Applying.Load() {
		return nil
	}
	_, live, err := e.Cluster.Find(ctx, ref)
	switch {
	case live == nil || !giver.Holds(live):
		return target.UnlessUnknown(err)
	case policy.IsPrecious(ref, live) || taker.UID == giver.UID:
		return clashError{errors.New("one resource of this plan would delete it, and another declares it. " + explicitMove)}
	}
	report.Warn(ctx, report.Warning{
		Summary: ref.String() + " moves to another resource",
		Detail:  "One resource of this plan gives it up and another declares it, so it may be deleted and made again. You can avoid that. " + explicitMove + ".",
	})
	return nil
}

// checkContainer refuses a declared object whose Namespace or CRD the run deletes.
func (e *Engine) checkContainer(ref kinds.Ref) error {
	container, isDeleted := e.Run.DeletedAround(ref.Identity())
	if !isDeleted {
		return nil
	}
	return clashError{fmt.Errorf("it is still declared, but would be deleted along with %s, which this plan deletes. "+
		`Take this object out too, or keep that one with deletion_policy = "keep"`, container.Ref)}
}

// checkKept does the same for an object that is kept.
func (e *Engine) checkKept(ref kinds.Ref) error {
	container, isDeleted := e.Run.DeletedAround(ref.Identity())
	if !isDeleted || container.TakesKept || !e.Run.Steps(ref.Identity()).Kept() {
		return nil
	}
	return clashError{fmt.Errorf("it is kept, but would be deleted along with %s, which this plan deletes. %s", container.Ref, removal.KeepItToo)}
}

// isGivenUp reports whether this run deletes a live object, or has left it to a create in place of that.
func (e *Engine) isGivenUp(live tree.Object, manager string) bool {
	uid, steps := kinds.UID(live), e.Run.Steps(kinds.RefOf(live).Identity())
	return steps.HandedOver(uid) || steps.Has(func(step run.Step) bool { return step.GivesUp() && step.UID == uid && step.Manager == manager })
}
