package bundle

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
)

// Create carries out a planned create. In a replacement it starts from the inventory that the delete
// has handed over. After an error, the state is nil only if no object can have been written.
func (e *Engine) Create(ctx context.Context, planned *Resource) (*Resource, error) {
	declared, _ := e.contentsOf(planned)
	prior := e.instances.handoverFor(planned, declared, true)
	begin(ctx, prior, planned)
	ctx, cancel := apply.WithTimeout(ctx, planned.Timeouts.Create)
	defer cancel()
	e.steps.Run.Applying.Store(true)
	c, err := e.resume(ctx, prior, planned)
	c.isCreate = true
	c.operation = planned.Memory.Operation
	c.follow(planned.Memory.Steps)
	if err = cmp.Or(err, c.faults); err == nil && (prior != nil || planned.Memory.Rendering.IsOpen) {
		// The second plan has only repeated the first. An error there would have lost the inventory, while
		// a failed create can still store it.
		err = cmp.Or(c.decide(ctx, occasion{}), c.checkPromises(ctx))
	}
	if err == nil {
		err = c.takeRelease(ctx)
	}
	a := newApplication(c)
	if err == nil {
		err = a.run(ctx)
	}
	state := a.result()
	if err != nil && len(state.Objects) == 0 {
		return nil, err
	}
	return state, err
}

// checkPromises does what Terraform does with a second plan: it refuses steps that go beyond the first.
func (c *change) checkPromises(ctx context.Context) error {
	return forMembers(ctx, slices.Concat(c.declared, c.hooks), func(_ context.Context, m *member) error {
		if _, isPromised := c.config.UIDs[m.key()]; isPromised && (m.step.Action == policy.Create || m.step.Action == policy.Replace) {
			return errors.New("it would have to be created anew, which the plan did not show, so nothing was changed. Plan again")
		}
		return nil
	})
}

// Update carries out a planned update. It does not repeat the checks, which the second plan has just
// made. After an error, the state is nil if it is to stay as it is.
func (e *Engine) Update(ctx context.Context, prior, planned *Resource) (*Resource, error) {
	begin(ctx, prior, planned)
	ctx, cancel := apply.WithTimeout(ctx, planned.Timeouts.Update)
	defer cancel()
	c, err := e.resume(ctx, prior, planned)
	c.operation = planned.Memory.Operation
	c.follow(planned.Memory.Steps)
	if err = cmp.Or(err, c.faults); err == nil && planned.Memory.Rendering.IsOpen {
		err = c.decide(ctx, occasion{})
	}
	if err == nil {
		err = c.takeRelease(ctx)
	}
	if err != nil {
		return nil, err
	}
	a := newApplication(c)
	err = a.run(ctx)
	return a.result(), err
}
