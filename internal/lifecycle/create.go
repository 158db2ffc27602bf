package lifecycle

import (
	"context"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/forecast"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/run"
	"terraform-provider-kubernetes/internal/tree"
)

// An Outcome is what state should hold after an apply, whether or not it failed.
type Outcome struct {
	Outputs forecast.Outputs
	Memory  Memory
	// Unwritten means that the arguments in state stay as they were.
	Unwritten bool
	// SensitiveFields, unless nil, takes the place of that argument all the same.
	SensitiveFields tree.Paths
}

const staysOut = "The object was there before, so it stays out of state until an apply succeeds."

// PlanCreate plans a new object. The server's opinion of it serves for diagnostics only.
func (e *Engine) PlanCreate(ctx context.Context, config Resource) (Plan, error) {
	e.complete(&config)
	ref := kinds.RefOf(config.manifest())
	if ref.APIVersion == "" || ref.Kind == "" {
		return Plan{Outputs: forecast.Unknown}, nil
	}
	e.run.PlanDefinition(run.DefinitionPlan{After: config.manifest()})
	if e.run.Definition(ref).Changing {
		return Plan{Outputs: forecast.Unknown}, nil
	}
	w, err := e.applier.Prepare(ctx, config.request(nil))
	if err != nil {
		return Plan{Outputs: forecast.Unknown}, e.previewer.UnlessCurable(ctx, err, ref)
	}
	known := e.run.Object(w.Target.Ref)
	known.CreatePlanned.Store(true)
	if !hasUnknowns(&config, w.Change) && !e.run.Applying.Load() {
		err = e.previewer.UnlessCurable(ctx, e.previewer.Create(ctx, w, config.Memory.Replacing || known.InState.Load()), ref)
	}
	if config.Unknown {
		return Plan{Outputs: forecast.Unknown}, err
	}
	return Plan{Outputs: config.viewOf(w.Change).New()}, err
}

// Create carries out a planned create. An outcome beside an error means that
// the object exists, or may, so that state must hold it.
func (e *Engine) Create(ctx context.Context, planned Resource) (*Outcome, error) {
	e.complete(&planned)
	ctx, cancel := apply.WithTimeout(ctx, planned.Timeouts.Create)
	defer cancel()
	result, err := e.applier.Create(ctx, planned.request(nil))
	switch {
	case err != nil && result.After != nil:
		return new(outcomeOf(&planned, result, result.After)), err
	case err != nil && result.InDoubt():
		return nil, &report.Noted{Err: err, Note: "It stays out of state until an apply succeeds."}
	case err != nil:
		return nil, err
	}
	live, err := result.Writer.Settle(ctx, result.After, planned.Wait)
	if err != nil && result.Before != nil {
		// Terraform would taint the resource, and then destroy an object that was there before.
		return nil, &report.Noted{Err: err, Note: staysOut}
	}
	return new(outcomeOf(&planned, result, live)), err
}

// outcomeOf fills the planned outputs from the object as it was last seen.
func outcomeOf(planned *Resource, result apply.Result, live tree.Object) Outcome {
	return Outcome{
		Outputs: planned.viewOf(result.Writer.Change).Fill(planned.Outputs, live),
		Memory:  Memory{Format: memoryFormat, Baseline: result.Baseline()},
	}
}
