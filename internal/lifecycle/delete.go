package lifecycle

import (
	"context"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// PlanDelete asks the gate what destroying a resource would do.
func (e *Engine) PlanDelete(ctx context.Context, prior Resource) error {
	e.complete(&prior)
	report.About(ctx, prior.Ref().String())
	return e.gate.Ask(ctx, e.removalOf(&prior))
}

// Delete destroys a resource, and returns once its object is gone.
func (e *Engine) Delete(ctx context.Context, prior Resource) error {
	e.complete(&prior)
	prior.conceal(ctx)
	ctx, cancel := apply.WithTimeout(ctx, prior.Timeouts.Delete)
	defer cancel()
	request, next := e.removalOf(&prior), prior.Memory.Successor
	switch {
	case next == nil || !request.Deletes():
	case next.Keeps:
		request.Deletion = removal.Keep
	case handsOver(&prior, next):
		return e.gate.HandOver(ctx, request, next.Create)
	}
	return e.gate.Remove(ctx, request)
}

func (e *Engine) removalOf(prior *Resource) removal.Request {
	return removal.Request{
		Ref: prior.Ref(), UID: prior.uid(), Stamp: prior.Memory.Stamp, Namesake: prior.Memory.Namesake, Unwritten: prior.Memory.Unwritten,
		Deletion: prior.Deletion, DataLoss: prior.DataLoss, Timeout: prior.Timeouts.Delete,
		Writing: prior.Policy, Baseline: prior.Memory.Baseline,
		Confirm: func(ctx context.Context, live tree.Object) (bool, error) { return e.confirm(ctx, prior, live) },
	}
}
