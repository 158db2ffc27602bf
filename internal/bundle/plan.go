package bundle

import (
	"cmp"
	"context"
	"errors"
	"slices"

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
	return plan, c.check(ctx, plan.First)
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

// planned returns a member's entry once it is applied. A create's two plans
// share no state, so its counters begin anew.
func (m *member) planned(isCreate bool) (entry string, revisions map[string]int) {
	if !isCreate {
		revisions = m.revisions()
	}
	return entryOf(m.masker.shown(m.item.manifest, revisions, nil), ""), revisions
}

// PlanDelete asks the gate what destroying a bundle would do.
func (e *Engine) PlanDelete(ctx context.Context, prior *Resource) error {
	begin(ctx, prior)
	c := e.newDestroy(prior)
	return backwards(c.leaving, false, func(phase []*member) error {
		return forMembers(ctx, phase, func(ctx context.Context, m *member) error { return e.gate.Ask(ctx, c.removal(m)) })
	})
}

// newDestroy returns the change in which all objects leave.
func (e *Engine) newDestroy(prior *Resource) *change {
	emptied := *prior
	emptied.Manifests = nil
	c := e.newChange(prior, &emptied)
	c.isDestroy = true
	for _, m := range c.leaving {
		m.settings = m.held.settings
	}
	return c
}

// backwards calls work for each phase, the last one first. With mustStop it ends at the first error,
// and otherwise it returns all errors.
func backwards(members []*member, mustStop bool, work func(phase []*member) error) error {
	var faults []error
	for _, phase := range slices.Backward(inPhases(members)) {
		if err := work(phase); err != nil && mustStop {
			return err
		} else if err != nil {
			faults = append(faults, err)
		}
	}
	return errors.Join(faults...)
}
