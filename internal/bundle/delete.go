package bundle

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-kubernetes/internal/action"
	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/report"
)

// Delete destroys a bundle. As part of a replacement it deletes nothing, and
// leaves the inventory to the create that follows.
func (e *Engine) Delete(ctx context.Context, prior *Resource) error {
	begin(ctx, prior)
	if successor := prior.Memory.Successor; successor != nil {
		prior.Memory.Successor = nil
		// If the plan did not know the new name, it is most likely the old one.
		e.handedOver.Store(cmp.Or(*successor, prior.Name), prior)
		return nil
	}
	ctx, cancel := apply.WithTimeout(ctx, prior.Timeouts.Delete)
	defer cancel()
	c := e.newDestroy(prior)
	for _, m := range c.leaving {
		m.step = m.Leaving()
	}
	return c.prune(ctx, newTally(c.stamp))
}

// awaitsCreate reports whether a delete has left its inventory to the create of that name. Terraform
// has then dropped it from state, so an error from any call before that create would lose it.
func (e *Engine) awaitsCreate(name string) bool { return load(&e.handedOver, name) != nil }

func (e *Engine) takeHandover(name string) *Resource {
	entry, _ := e.handedOver.LoadAndDelete(name)
	state, _ := entry.(*Resource)
	return state
}

// prune deletes the leaving objects in the reverse order of an apply. It waits
// for each phase to be gone, so that an operator outlives its objects.
func (c *change) prune(ctx context.Context, state *tally) error {
	// A key can change while its object stays, as when a kind moves to another API group.
	staying := state.uidsBut(c.leaving)
	for _, phase := range slices.Backward(inPhases(c.leaving)) {
		report.Progress(ctx, fmt.Sprintf("Bundle %s: deleting %s (%d)", c.config.Name, phase[0].phase().Contents(), len(phase)))
		err := forMembers(ctx, phase, func(ctx context.Context, m *member) (err error) {
			if staying[m.Held.UID] {
				m.step.Action = action.None
			}
			m.done, err = c.engine.steps.Execute(ctx, m.Object, m.step)
			return err
		})
		if err == nil {
			err = forMembers(ctx, phase, func(ctx context.Context, m *member) error { return untilGone(ctx, m, state) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func untilGone(ctx context.Context, m *member, state *tally) error {
	ctx, cancel := limited(ctx, m.Settings.Timeouts.Delete)
	defer cancel()
	err := m.done.Settle(ctx)
	if err == nil {
		state.drop(m.stored.key)
	}
	return err
}
