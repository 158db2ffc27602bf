package lifecycle

import (
	"context"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// An Outcome is what state should hold after an apply, whether or not it failed.
type Outcome struct {
	Outputs forecast.Outputs
	Memory  Memory
	// OldArguments means that the arguments in state stay as they were.
	OldArguments bool
	// SensitiveFields, unless nil, replaces that argument in state even if OldArguments is set.
	SensitiveFields tree.Paths
	// Masks put placeholders into the old manifest, which stays in state if OldArguments is set.
	Masks []tree.Edit
}

const staysOut = "The object was there before, so it stays out of state until an apply succeeds."

// Create carries out a planned create. If it returns both an outcome and an error, the object exists
// or may exist, and the caller must store the outcome in state.
func (e *Engine) Create(ctx context.Context, planned Resource) (*Outcome, error) {
	e.complete(&planned)
	planned.conceal(ctx)
	bounded, cancel := apply.WithTimeout(ctx, planned.Timeouts.Create)
	defer cancel()
	done, err := e.steps.Execute(bounded, e.change(nil, &planned), step.Step{Action: policy.Create})
	if err == nil {
		e.created.add(done.Ref, planned.Deletion == removal.Keep)
	}
	// The predecessor is deleted even if the wait has used up the create's time.
	defer e.steps.AfterCreate(ctx, planned.manifest(), done)
	outcome, err := settleCreate(bounded, &planned, done, err)
	if outcome != nil {
		// Terraform taints the resource, and whoever untaints it has accepted the object.
		outcome.Memory.WaitPending = false
	}
	return outcome, err
}

// settleCreate waits for a created object, and decides whether state holds it.
func settleCreate(ctx context.Context, planned *Resource, done *step.Outcome, err error) (*Outcome, error) {
	stamp := ownership.StampOf(done.Live)
	if err == nil {
		err = done.Settle(ctx)
	}
	switch {
	case err != nil && done.Joined && done.Live != nil:
		// Terraform would taint the resource, and then destroy an object that was there before.
		return nil, &report.Noted{Err: err, Note: staysOut}
	case done.Live == nil && done.Effect == step.InDoubt:
		return nil, &report.Noted{Err: err, Note: "It stays out of state until an apply succeeds."}
	case done.Live == nil:
		return nil, err
	}
	outcome := outcomeOf(planned, done, stamp)
	outcome.Memory.Resumable = err != nil && done.HandedOver
	return outcome, err
}

// outcomeOf fills the planned outputs from the object as it was last seen.
func outcomeOf(planned *Resource, done *step.Outcome, stamp kinds.Stamp) *Outcome {
	memory := Memory{Format: memoryFormat, Record: done.Record, Stamp: stamp, Applied: intent.Fingerprint(planned.whole())}
	memory.setSelection(planned.ObjectFields)
	return &Outcome{Outputs: planned.viewOf(done.Change).Fill(planned.Outputs, done.Live), Memory: memory}
}
