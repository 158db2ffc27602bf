package bundle

import (
	"context"
	"fmt"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/report"
)

// prune takes the steps of some leaving members. It waits for each phase to be gone, so that an
// operator outlives its objects.
func (c *change) prune(ctx context.Context, leaving []*member, state *tally) error {
	// A key can change while its object stays, as when a kind moves to another API group.
	staying := state.uidsOf(c.declared)
	for _, phase := range inPhases(leaving) {
		report.Progress(ctx, fmt.Sprintf("Bundle %s: deleting %s (%d)", c.config.Name, phase[0].phase().Contents(), len(phase)))
		err := forMembers(ctx, phase, func(ctx context.Context, m *member) (err error) {
			if staying[m.Held.UID] {
				m.step.Action = policy.None
			}
			m.done, err = c.engine.steps.Execute(ctx, m.Object, m.step.Step)
			return err
		})
		if c.noteKept(ctx, phase, state); err == nil {
			err = forMembers(ctx, phase, func(ctx context.Context, m *member) error { return c.untilGone(ctx, m, state) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *change) untilGone(ctx context.Context, m *member, state *tally) error {
	ctx, cancel := limited(ctx, m.Settings.Timeouts.Delete)
	defer cancel()
	if err := m.done.Settle(ctx); err != nil {
		return err
	}
	state.drop(m.stored.key)
	return nil
}
