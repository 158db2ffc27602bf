package bundle

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-kubernetes/internal/action"
	"terraform-provider-kubernetes/internal/step"
	"terraform-provider-kubernetes/internal/tree"
)

// A Plan is what a change promises.
type Plan struct {
	// Objects is a map of texts. It, or any of them, may be unknown.
	Objects any
	// SameManifests means that the manifests in state declare the same as the configured ones.
	SameManifests bool
	// First means that this is surely the first of Terraform's two plans.
	First bool
	// Memory is the planned private state.
	Memory Memory
}

// Plan checks every object that changes, and reports all faults together. Prior is nil on create.
func (e *Engine) Plan(ctx context.Context, prior, config *Resource) (Plan, error) {
	plan := Plan{First: prior != nil && load(&e.refreshed, prior.Name) != nil, Memory: config.Memory}
	start := prior
	if prior == nil {
		// Under -replace or taint this run has read the bundle, and the create goes on from there.
		start = load(&e.refreshed, cmp.Or(config.Memory.Stamp.Bundle(), config.Name))
		if plan.First = start != nil; plan.First {
			plan.Memory = start.Memory
		}
		plan.Memory.Successor = &config.Name
	}
	begin(ctx, start, config)
	c := e.newChange(start, config)
	plan.Objects, plan.SameManifests = c.plannedObjects(prior == nil), c.sameManifests
	if prior == nil && e.awaitsCreate(config.Name) {
		return plan, nil
	}
	err := c.decide(ctx, plan.First)
	plan.Memory.Steps = c.steps()
	return plan, err
}

// plannedObjects comes from the configuration alone, and on update from the counters in state.
func (c *change) plannedObjects(isCreate bool) any {
	if c.contents.partial {
		return tree.Unknown{}
	}
	objects := make(tree.Object, len(c.declared))
	for _, m := range c.declared {
		if c.config.Unknown.Masks || tree.HasUnknown(m.item.manifest) {
			objects[m.item.key] = tree.Unknown{}
		} else {
			objects[m.item.key], _ = m.planned(isCreate)
		}
	}
	return objects
}

// steps returns, by key, all that the apply has to do.
func (c *change) steps() map[string]step.Step {
	steps := map[string]step.Step{}
	for _, m := range slices.Concat(c.declared, c.leaving) {
		if m.step.Action != action.None {
			steps[m.key()] = m.step
		}
	}
	return steps
}

// follow gives the members the steps that a plan has decided.
func (c *change) follow(steps map[string]step.Step) {
	for _, m := range slices.Concat(c.declared, c.leaving) {
		m.step = cmp.Or(steps[m.key()], step.Step{Action: action.None})
	}
}

// PlanDelete asks the gate what destroying a bundle would do.
func (e *Engine) PlanDelete(ctx context.Context, prior *Resource) error {
	begin(ctx, prior)
	d := decider{change: e.newDestroy(prior)}
	return d.decideLeaving(ctx)
}
