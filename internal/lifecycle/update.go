package lifecycle

import (
	"context"

	"terraform-provider-kubernetes/internal/apply"
)

// Update carries out a planned update. It returns an outcome beside any error.
func (e *Engine) Update(ctx context.Context, prior, planned Resource) (Outcome, error) {
	e.complete(&prior, &planned)
	if isQuiet(&prior, &planned) {
		return Outcome{Outputs: prior.Outputs, Memory: prior.Memory}, nil
	}
	ctx, cancel := apply.WithTimeout(ctx, planned.Timeouts.Update)
	defer cancel()
	result, err := e.applier.Update(ctx, planned.request(&prior))
	if err != nil {
		return afterFailure(&prior, &planned, result), err
	}
	live, err := result.Writer.Settle(ctx, result.After, awaited(&prior, &planned, result.Writer.Change))
	outcome := outcomeOf(&planned, result, live)
	if result.Sent == nil {
		outcome.Memory = prior.Memory
	}
	outcome.Memory.WaitPending = err != nil
	return outcome, err
}

// afterFailure returns a state that is right whether a failed update has taken
// effect in whole, in part or not at all.
func afterFailure(prior, planned *Resource, result apply.Result) Outcome {
	outcome := Outcome{Outputs: prior.Outputs, Memory: prior.Memory, Unwritten: true}
	if result.InDoubt() {
		change := result.Writer.Change
		outcome.Memory.Baseline, outcome.Memory.WaitPending = change.BaselineInDoubt(), planned.Wait != nil || change.Kind.Rules.Lacks != nil
		outcome.SensitiveFields = change.SensitiveEitherWay()
	}
	return outcome
}
