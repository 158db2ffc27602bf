package lifecycle

import (
	"context"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/step"
)

// PlanDelete asks the gate what destroying a resource would do.
func (e *Engine) PlanDelete(ctx context.Context, prior Resource) error {
	e.complete(&prior)
	report.About(ctx, prior.Ref().String())
	_, err := e.steps.Plan(ctx, e.change(&prior, nil), step.Circumstances{})
	return err
}

// Delete destroys a resource, and returns once its object is gone.
func (e *Engine) Delete(ctx context.Context, prior Resource) error {
	e.complete(&prior)
	prior.conceal(ctx)
	ctx, cancel := apply.WithTimeout(ctx, prior.Timeouts.Delete)
	defer cancel()
	o, next := e.change(&prior, nil), prior.Memory.Successor
	switch {
	case next == nil || prior.Keeps():
	case next.Keeps:
		o.Settings.Deletion = removal.Keep
	case handsOver(&prior, next):
		return e.steps.HandOver(ctx, o, next.Create)
	}
	done, err := e.steps.Execute(ctx, o, o.Leaving())
	if err != nil {
		return err
	}
	return done.Settle(ctx)
}
