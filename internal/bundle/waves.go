package bundle

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/report"
)

// writeWaves writes each wave, and waits for it before the next begins.
func (a *application) writeWaves(ctx context.Context) error {
	hooks := a.change.hooksAt(hook.Sync)
	waves := wavesOf(slices.Concat(a.due, hooks))
	for i, wave := range waves {
		isInWave := func(m *member) bool { return m.wave == wave }
		members := where(a.due, isInWave)
		if err := a.writeWave(ctx, members, i == len(waves)-1); err != nil {
			return err
		}
		if err := a.runHooks(ctx, hook.Sync, where(hooks, isInWave)); err != nil {
			return err
		}
		if err := a.awaitAll(ctx, members); err != nil {
			return err
		}
	}
	return nil
}

// writeWave drops the old versions of CRDs once the workloads that convert to the new ones are written:
// before the first custom object, or else after the last wave's workloads.
func (a *application) writeWave(ctx context.Context, members []*member, isLast bool) error {
	for _, phase := range inPhases(where(members, func(m *member) bool { return m.done == nil })) {
		if at := phase[0].phase(); at.Compare(kinds.OwnKinds) >= 0 || isLast && at == kinds.Interceptors {
			if err := a.finishMigrations(ctx); err != nil {
				return err
			}
		}
		if err := a.writePhase(ctx, phase); err != nil {
			return err
		}
	}
	if !isLast {
		return nil
	}
	return a.finishMigrations(ctx)
}

func (a *application) finishMigrations(ctx context.Context) error {
	migrating := where(a.due, func(m *member) bool { return m.done != nil && m.done.Record.Behind })
	return a.forWritten(ctx, migrating, func(ctx context.Context, m *member) error { return m.done.FinishMigration(ctx) })
}

// writePhase writes all objects before it waits for any to be usable, as a CRD is once it is served.
func (a *application) writePhase(ctx context.Context, phase []*member) error {
	c, contents := a.change, phase[0].phase().Contents()
	report.Progress(ctx, fmt.Sprintf("Bundle %s: writing %s (%d)", c.config.Name, contents, len(phase)))
	inTheWay := where(c.leaving, func(old *member) bool {
		return slices.ContainsFunc(phase, func(m *member) bool { return slices.Contains(m.step.After, old.key()) })
	})
	if err := c.pruneEarly(ctx, inTheWay); err != nil {
		return err
	}
	err := forMembers(ctx, phase, a.write)
	if err == nil && ctx.Err() != nil {
		err = fmt.Errorf("stopped while writing %s: %w. The next apply writes the rest", contents, context.Cause(ctx))
	}
	if err != nil {
		return err
	}
	return a.forWritten(ctx, phase, func(ctx context.Context, m *member) error { return m.done.UntilUsable(ctx) })
}

func (a *application) write(ctx context.Context, m *member) (err error) {
	select {
	case <-ctx.Done():
		// The objects that are never begun share one error.
		return nil
	default:
	}
	isWorkload := func(other *member) bool { return other.phase() == kinds.Workloads }
	if m.step.IsUndefined && m.Settings.Timeouts.Create == 0 && slices.ContainsFunc(a.due, isWorkload) {
		// One of them may be the operator that defines the kind.
		m.Settings.Timeouts.Create = apply.StartUp
	}
	m.done, err = a.change.engine.steps.Execute(ctx, m.Object, m.step.Step)
	a.putOutcome(m)
	return a.change.withRivals(m, err)
}
