package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-kubernetes/internal/action"
	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/step"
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
	c := e.newChange(prior, planned)
	c.isCreate = true
	c.follow(planned.Memory.Steps)
	err := c.faults
	if prior != nil {
		// The second plan has only repeated the first. An error there would have lost the inventory, while
		// a failed create can still store it.
		err = cmp.Or(c.decide(ctx, occasion{}), c.checkPromises(ctx))
	}
	a := newApplication(c)
	if err == nil {
		err = a.run(ctx)
	}
	state := a.state.into(planned)
	if err != nil && len(state.Objects) == 0 {
		return nil, err
	}
	return state, err
}

// checkPromises does what Terraform does with a second plan: it refuses steps that go beyond the first.
func (c *change) checkPromises(ctx context.Context) error {
	return forMembers(ctx, c.declared, func(_ context.Context, m *member) error {
		if promised := c.config.UIDs[m.key()]; promised != "" && (m.step.Action == action.Create || m.step.Action == action.Replace) {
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
	c := e.newChange(prior, planned)
	if c.faults != nil {
		return nil, c.faults
	}
	c.follow(planned.Memory.Steps)
	a := newApplication(c)
	err := a.run(ctx)
	return a.state.into(planned), err
}

// An application carries a change out.
type application struct {
	change *change
	// state is right at every moment: it lists all that may have been written.
	state *tally
}

func newApplication(c *change) *application {
	a := &application{change: c, state: c.newTally()}
	for _, m := range slices.Concat(c.declared, c.leaving) {
		switch {
		case m.stored == nil:
		case m.item != nil && !c.isDue(m):
			a.put(m, m.stored.record)
		default:
			behind := m.stored.record
			behind.Behind = true
			a.state.put(m.stored.key, behind, withNote(m.stored.entry, behind.unfinished(m.Settings.Policy)))
		}
	}
	return a
}

// put stores a declared member as configured.
func (a *application) put(m *member, r record) {
	var entry string
	entry, r.Revisions = m.planned(a.change.isCreate)
	r.Phase, r.Keep = m.item.phase, m.Settings.Deletion == removal.Keep
	r.Masked = m.masker.EverMasked(m.item.manifest)
	if r.Behind || r.WaitPending {
		entry = withNote(entry, r.unfinished(m.Settings.Policy))
	}
	if m.stored != nil {
		a.state.drop(m.stored.key)
	}
	a.state.put(m.item.key, r, entry)
}

// putOutcome stores what a member's step has done so far.
func (a *application) putOutcome(m *member) {
	switch done := m.done; {
	case done.Effect == step.Written:
		a.put(m, record{Record: done.Record, ID: done.Ref.ImportID(), UID: kinds.UID(done.Live)})
	case done.Effect == step.InDoubt && done.IsNew:
		// The next refresh finds out by the stamp whether the object was written.
		a.put(m, record{Record: step.Record{Behind: true, Cluster: done.Record.Cluster}, ID: done.Ref.ImportID()})
	}
}

// forWritten works on the members that were written, and stores what that changes.
func (a *application) forWritten(ctx context.Context, members []*member, work func(context.Context, *member) error) error {
	return forMembers(ctx, where(members, (*member).isUnfinished), func(ctx context.Context, m *member) error {
		before := m.done.Record
		err := work(ctx, m)
		if after := m.done.Record; after.WaitPending != before.WaitPending || after.Behind != before.Behind || after.Failed {
			a.putOutcome(m)
		}
		return err
	})
}

func (m *member) isUnfinished() bool {
	return m.done != nil && m.done.Effect == step.Written && (m.done.Record.WaitPending || m.done.Record.Behind)
}

// run writes phase by phase, waits, and prunes only if all that has succeeded.
func (a *application) run(ctx context.Context) error {
	a.change.engine.instances.noteApplied(a.change.config)
	due := where(a.change.declared, func(m *member) bool { return m.step.Action.Writes() })
	if err := a.writeAll(ctx, due); err != nil {
		return err
	}
	if err := a.awaitAll(ctx, due); err != nil {
		return err
	}
	return a.change.prune(ctx, a.state)
}

func (a *application) writeAll(ctx context.Context, due []*member) error {
	// The old versions of CRDs are dropped once the workloads that convert to the new ones are written.
	finishMigrations := func() error {
		return a.forWritten(ctx, due, func(ctx context.Context, m *member) error { return m.done.FinishMigration(ctx) })
	}
	for _, phase := range inPhases(due) {
		if phase[0].phase().Compare(kinds.Workloads) > 0 {
			if err := finishMigrations(); err != nil {
				return err
			}
		}
		report.Progress(ctx, fmt.Sprintf("Bundle %s: writing %s (%d)", a.change.config.Name, phase[0].phase().Contents(), len(phase)))
		if err := a.writePhase(ctx, phase); err != nil {
			return err
		}
	}
	return finishMigrations()
}

// writePhase writes all objects before it waits for any to be usable, as a CRD is once it is served.
func (a *application) writePhase(ctx context.Context, phase []*member) error {
	err := forMembers(ctx, phase, func(ctx context.Context, m *member) (err error) {
		// The objects that are never begun share one error, which is made below.
		if ctx.Err() == nil {
			m.done, err = a.change.engine.steps.Execute(ctx, m.Object, m.step)
			a.putOutcome(m)
		}
		return err
	})
	if err == nil && ctx.Err() != nil {
		err = fmt.Errorf("stopped while writing %s: %w. The next apply writes the rest", phase[0].phase().Contents(), context.Cause(ctx))
	}
	if err != nil {
		return err
	}
	return a.forWritten(ctx, phase, func(ctx context.Context, m *member) error { return m.done.UntilUsable(ctx) })
}
