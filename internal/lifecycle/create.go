package lifecycle

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/forecast"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// An Outcome is what state should hold after an apply, whether or not it failed.
type Outcome struct {
	Outputs forecast.Outputs
	Memory  Memory
	// Unwritten means that the arguments in state stay as they were.
	Unwritten bool
	// SensitiveFields, unless nil, replaces that argument in state even if Unwritten is set.
	SensitiveFields tree.Paths
	// Masks put placeholders into the old manifest, which stays in state if Unwritten is set.
	Masks []tree.Edit
}

const staysOut = "The object was there before, so it stays out of state until an apply succeeds."

// Create carries out a planned create. If it returns both an outcome and an error, the object exists
// or may exist, and the caller must store the outcome in state.
func (e *Engine) Create(ctx context.Context, planned Resource) (*Outcome, error) {
	e.complete(&planned)
	planned.conceal(ctx)
	ctx, cancel := apply.WithTimeout(ctx, planned.Timeouts.Create)
	defer cancel()
	result, err := e.applier.Create(ctx, planned.request(nil))
	ref := kinds.RefOf(planned.manifest())
	if result.Writer != nil {
		ref = result.Writer.Target.Ref
	}
	if err == nil || result.HandedOver {
		e.run.Handovers.Created(ref, planned.manifest())
		defer e.gate.AfterCreate(ctx, ref)
	} else {
		e.gate.AfterFailedCreate(ctx, planned.manifest())
	}
	if _, isImmutable := errors.AsType[*apply.ImmutableError](err); isImmutable && result.HandedOver {
		result, err = e.recreateHandedOver(ctx, &planned, result, err)
	}
	return settleCreate(ctx, &planned, result, err)
}

// recreateHandedOver deletes and creates an object that was handed over, once the server has refused
// to update it in place. That is the replacement that the plan showed.
func (e *Engine) recreateHandedOver(ctx context.Context, planned *Resource, result apply.Result, refusal error) (apply.Result, error) {
	t := result.Writer.Target
	if planned.keeps() || !planned.Policy.MayReplace(t.Kind.Rules, result.After) {
		return result, refusal
	}
	if !e.run.Object(t.Ref).HandedUID.Is(kinds.UID(result.After)) {
		// The plan of this run showed only a create, so nothing may be deleted in it.
		return result, apply.WithRemedy(refusal, "An earlier apply has left this object in place. It is in state again, and the next plan shows its replacement.")
	}
	request := e.removalOf(planned)
	request.Ref, request.UID, request.Stamp, request.Confirm = t.Ref, kinds.UID(result.After), kinds.StampOf(result.After), nil
	if err := e.gate.Remove(ctx, request); err != nil {
		return result, err
	}
	return e.applier.Create(ctx, planned.request(nil))
}

// settleCreate waits for a created object, and decides whether state holds it.
func settleCreate(ctx context.Context, planned *Resource, result apply.Result, err error) (*Outcome, error) {
	live := result.After
	if err == nil {
		live, err = result.Writer.Settle(ctx, live, planned.Wait)
	}
	switch {
	case err != nil && result.Before != nil && live != nil:
		// Terraform would taint the resource, and then destroy an object that was there before.
		return nil, &report.Noted{Err: err, Note: staysOut}
	case live == nil && result.InDoubt():
		return nil, &report.Noted{Err: err, Note: "It stays out of state until an apply succeeds."}
	case live == nil:
		return nil, err
	}
	outcome := outcomeOf(planned, result, live)
	outcome.Memory.Stamp, outcome.Memory.Resumable = kinds.StampOf(result.After), err != nil && result.HandedOver
	return &outcome, err
}

// outcomeOf fills the planned outputs from the object as it was last seen.
func outcomeOf(planned *Resource, result apply.Result, live tree.Object) Outcome {
	memory := Memory{Format: memoryFormat, Baseline: result.Baseline(), Applied: intent.Fingerprint(planned.manifest())}
	memory.setSelection(planned.ObjectFields)
	return Outcome{Outputs: planned.viewOf(result.Writer.Change).Fill(planned.Outputs, live), Memory: memory}
}
