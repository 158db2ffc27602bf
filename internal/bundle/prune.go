package bundle

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-kubernetes/internal/action"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/run"
	"terraform-provider-kubernetes/internal/target"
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
				m.step.Action = action.None
			}
			m.done, err = c.engine.steps.Execute(ctx, m.Object, m.step.Step)
			return err
		})
		if err == nil {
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
	if c.engine.steps.Run.Steps(m.Held.Ref.Identity()).Kept() && slices.ContainsFunc(c.declared, func(other *member) bool { return other.contains(m.Held.Ref) }) {
		state.noteKept(m.Held.Ref)
	}
	return nil
}

// contains reports whether the member is the Namespace or the CRD of an object.
func (m *member) contains(ref kinds.Ref) bool {
	contents := kinds.For(m.ref().GroupKind()).Contents
	return contents != nil && contents(m.manifests()[0]).Hold(ref.Identity())
}

// recallKept tells the run of the objects that earlier applies have kept inside a container that now leaves.
func (c *change) recallKept(ctx context.Context) error {
	if c.prior == nil {
		return nil
	}
	return forEach(c.prior.Memory.Kept, func(id string) error {
		ref, _ := kinds.ParseImportID(id)
		if !slices.ContainsFunc(c.leaving, func(m *member) bool { return m.contains(ref) }) {
			return nil
		}
		_, live, err := c.engine.steps.Cluster.Find(report.Muted(ctx), ref)
		if live != nil {
			c.engine.steps.Run.Record(ref, run.Step{Action: action.Leave})
		}
		return target.UnlessUnknown(err)
	})
}
