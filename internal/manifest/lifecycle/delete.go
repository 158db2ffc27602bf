package lifecycle

import (
	"context"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/report"
)

// PlanDelete decides what destroying a resource does, and returns the private state for its delete.
func (e *Engine) PlanDelete(ctx context.Context, prior Resource) (Memory, error) {
	e.complete(&prior)
	ref, memory, o := prior.Ref(), prior.Memory, e.change(&prior, nil)
	report.About(ctx, ref.String())
	if !prior.Keeps() && e.created.mayKeep(o.Held) {
		report.Warn(ctx, report.Warning{
			Summary: ref.String() + " stays in the cluster",
			Detail:  `It is replaced in an apply that has created a ` + ref.Kind + ` with deletion_policy = "keep". Delete it with kubectl once you no longer need it.`,
		})
		o.Settings.Deletion = removal.Keep
	}
	plan, err := e.steps.Plan(ctx, o, step.Circumstances{})
	memory.Step = plan.Step
	return memory, err
}

// Delete destroys a resource, and returns once its object is gone.
func (e *Engine) Delete(ctx context.Context, prior Resource) error {
	e.complete(&prior)
	prior.conceal(ctx)
	ctx, cancel := apply.WithTimeout(ctx, prior.Timeouts.Delete)
	defer cancel()
	o, next := e.change(&prior, nil), prior.Memory.Successor
	note.Replaced.About(o.Held.UID).Remove()
	if next != nil {
		o.Settings = next.leaving(o.Settings)
	}
	planned := prior.Memory.Step
	if planned.Action != policy.Delete && planned.Action != policy.Leave {
		// Terraform asks for no plan of the delete of a replacement.
		planned = o.Leaving()
	}
	if next != nil && planned.Action == policy.Delete && !prior.Keeps() && handsOver(&prior, next) {
		return e.steps.HandOver(ctx, o, next.Create)
	}
	done, err := e.steps.Execute(ctx, o, planned)
	if err != nil {
		return err
	}
	return done.Settle(ctx)
}
