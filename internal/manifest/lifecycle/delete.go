package lifecycle

import (
	"cmp"
	"context"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/report"
)

// PlanDelete asks the gate what destroying a resource would do, and returns the private state for its delete.
func (e *Engine) PlanDelete(ctx context.Context, prior Resource) (Memory, error) {
	e.complete(&prior)
	ref, memory, o := prior.Ref(), prior.Memory, e.change(&prior, nil)
	report.About(ctx, ref.String())
	// An apply plans a delete only for an instance that create_before_destroy has deposed, and does not
	// say which create has done so.
	if _, mayBeKept := e.keptKinds.Load(ref.GroupKind()); mayBeKept && !prior.Keeps() {
		report.Warn(ctx, report.Warning{
			Summary: ref.String() + " stays in the cluster",
			Detail:  `It is replaced in an apply that has created a ` + ref.Kind + ` with deletion_policy = "keep". Delete it with kubectl once you no longer need it.`,
		})
		memory.Successor, o.Settings.Deletion = &successor{Keeps: true}, removal.Keep
	}
	_, err := e.steps.Plan(ctx, o, step.Circumstances{})
	return memory, err
}

// Delete destroys a resource, and returns once its object is gone.
func (e *Engine) Delete(ctx context.Context, prior Resource) error {
	e.complete(&prior)
	prior.conceal(ctx)
	ctx, cancel := apply.WithTimeout(ctx, prior.Timeouts.Delete)
	defer cancel()
	o, next := e.change(&prior, nil), prior.Memory.Successor
	if next != nil {
		o.Settings.DataLoss = cmp.Or(next.DataLoss, o.Settings.DataLoss)
	}
	switch {
	case next == nil || prior.Keeps():
	case next.Keeps:
		o.Settings.Deletion = removal.Keep
	case handsOver(&prior, next):
		return e.steps.HandOver(ctx, o, next.Create)
	}
	if next != nil {
		// The create that follows is told nothing else of this object.
		e.steps.Run.Record(o.Held.Ref, run.Step{Action: o.Leaving().Action, UID: o.Held.UID, Patch: prior.Policy.Ownership == intent.Patch, MakesWay: true})
	}
	done, err := e.steps.Execute(ctx, o, o.Leaving())
	if err != nil {
		return err
	}
	return done.Settle(ctx)
}
