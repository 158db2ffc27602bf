package lifecycle

import (
	"context"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// Delete destroys a resource, and returns once its object is gone.
func (e *Engine) Delete(ctx context.Context, prior Resource) error {
	e.complete(&prior)
	ctx, cancel := apply.WithTimeout(ctx, prior.Timeouts.Delete)
	defer cancel()
	report.Conceal(ctx, prior.Outputs.SensitiveObject)
	return e.gate.Remove(ctx, e.removalOf(&prior))
}

func (e *Engine) removalOf(prior *Resource) removal.Request {
	return removal.Request{
		Ref: prior.Ref(), UID: prior.uid(), Deletion: prior.Deletion, Timeout: prior.Timeouts.Delete,
		Writing: prior.Policy, Baseline: prior.Memory.Baseline,
		Confirm: func(ctx context.Context, live tree.Object) (bool, error) { return e.confirm(ctx, prior, live) },
	}
}
