package bundle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/wait"
)

// Create carries out a planned create. In a replacement it starts from the inventory that the delete
// has handed over. After an error, the state is nil only if no object can have been written.
func (e *Engine) Create(ctx context.Context, planned *Resource) (*Resource, error) {
	prior := e.takeHandover(planned.Name)
	begin(ctx, prior, planned)
	ctx, cancel := apply.WithTimeout(ctx, planned.Timeouts.Create)
	defer cancel()
	c := e.newChange(prior, planned)
	a, err := newApplication(c, true), c.faults
	if prior != nil {
		// The second plan has skipped these checks. An error there would have lost the inventory, while a
		// failed create can still store it.
		err = c.check(ctx, false)
	}
	if err == nil {
		err = a.run(ctx)
	}
	state := a.state.into(planned)
	if err != nil && len(state.Objects) == 0 {
		return nil, err
	}
	return state, err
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
	a := newApplication(c, false)
	err := a.run(ctx)
	return a.state.into(planned), err
}

// An application carries a change out.
type application struct {
	change   *change
	isCreate bool
	// state is right at every moment: it lists all that may have been written.
	state *tally

	mu sync.Mutex
	// written holds the members that are still to be waited for, and migrating the CRDs whose migration is still to be finished.
	written, migrating []written
}

type written struct {
	member *member
	result apply.Result
	// wait is nil if the object only has to become usable, as a CRD must be served.
	wait *wait.Spec
}

func newApplication(c *change, isCreate bool) *application {
	a := &application{change: c, isCreate: isCreate, state: newTally(c.stamp)}
	for _, m := range slices.Concat(c.declared, c.leaving) {
		switch {
		case m.held == nil:
		case m.item != nil && !c.isDue(m):
			a.record(m, m.held.record)
		default:
			behind := m.held.record
			behind.Behind = true
			a.state.put(m.held.key, behind, withNote(m.held.entry, behind.unfinished(m.settings.policy)))
		}
	}
	return a
}

// record puts a declared member into state as configured.
func (a *application) record(m *member, r record) {
	var entry string
	entry, r.Revisions = m.planned(a.isCreate)
	r.Phase, r.Keep = m.item.phase, m.settings.deletion == removal.Keep
	if r.Behind || r.WaitPending {
		entry = withNote(entry, r.unfinished(m.settings.policy))
	}
	if m.held != nil {
		a.state.drop(m.held.key)
	}
	a.state.put(m.item.key, r, entry)
}

// run writes phase by phase, waits, and prunes only if all that has succeeded.
func (a *application) run(ctx context.Context) error {
	if err := a.writeAll(ctx); err != nil {
		return err
	}
	if err := a.awaitAll(ctx); err != nil {
		return err
	}
	return a.change.prune(ctx, a.state)
}

func (a *application) writeAll(ctx context.Context) error {
	for _, phase := range inPhases(a.change.due()) {
		if phase[0].phase() > kinds.Workloads {
			if err := a.finishMigrations(ctx); err != nil {
				return err
			}
		}
		report.Progress(ctx, fmt.Sprintf("Bundle %s: writing %s (%d)", a.change.config.Name, phase[0].phase(), len(phase)))
		if err := a.writePhase(ctx, phase); err != nil {
			return err
		}
	}
	return a.finishMigrations(ctx)
}

// writePhase writes all objects before it waits for any to be usable, as a CRD is once it is served.
func (a *application) writePhase(ctx context.Context, phase []*member) error {
	earlier := len(a.written)
	err := forMembers(ctx, phase, func(ctx context.Context, m *member) error {
		select {
		case <-ctx.Done():
			// The objects that were never begun share one error, which is made below.
			return nil
		default:
			return a.write(ctx, m)
		}
	})
	if err == nil && ctx.Err() != nil {
		err = fmt.Errorf("stopped while writing %s: %w. The next apply writes the rest", phase[0].phase(), context.Cause(ctx))
	}
	if err != nil {
		return err
	}
	return forEach(a.written[earlier:], func(w written) error {
		if w.result.Writer.Target.Kind.Rules.Lacks == nil {
			return nil
		}
		return w.member.within(ctx, func(ctx context.Context) error {
			_, err := w.result.Writer.Settle(ctx, w.result.After, nil)
			return err
		})
	})
}

func (a *application) write(ctx context.Context, m *member) error {
	result, err := a.send(ctx, m)
	switch {
	case err != nil && result.After != nil && m.held == nil, err != nil && result.InDoubt() && m.isNew():
		// The object may or may not have been written. The next refresh finds out by its stamp.
		a.record(m, record{ID: result.Writer.Target.Ref.ImportID(), Behind: true})
		return err
	case err != nil:
		return err
	}
	w := written{member: m, result: result}
	if result.Sent != nil || m.waitsAnew() || m.held.record.Behind {
		w.wait = m.settings.wait
	}
	a.recordWritten(w, w.wait != nil || result.Writer.Target.Kind.Rules.Lacks != nil)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.written = append(a.written, w); result.FinishMigration != nil {
		a.migrating = append(a.migrating, w)
	}
	return nil
}

func (a *application) recordWritten(w written, waitPending bool) {
	result := w.result
	a.record(w.member, record{
		ID: result.Writer.Target.Ref.ImportID(), UID: kinds.UID(result.After), Baseline: result.Baseline(),
		WaitPending: waitPending, Behind: waitPending && result.FinishMigration != nil,
		Namesake: result.Sent == nil && w.member.held.record.Namesake,
	})
}

// send creates or updates an object, and replaces one that cannot take its change.
func (a *application) send(ctx context.Context, m *member) (apply.Result, error) {
	c, applier := a.change, a.change.engine.applier
	request, err := c.request(ctx, m)
	if err != nil {
		return apply.Result{}, err
	}
	write := applier.Update
	if request.Prior == nil {
		write = applier.Create
	}
	result, err := write(ctx, request)
	immutable, isImmutable := errors.AsType[*apply.ImmutableError](err)
	if !isImmutable || request.Prior == nil && !result.HandedOver {
		return result, err
	}
	replacement := c.replacement(m, result, immutable)
	if err := replacement.Check(); err != nil {
		return result, err
	}
	report.Progress(ctx, fmt.Sprintf("Replacing it, since %s cannot change", immutable.Fields))
	if err := c.engine.gate.Remove(ctx, replacement.Removal); err != nil {
		return apply.Result{}, err
	}
	request.Prior = nil
	return applier.Create(ctx, request)
}

// finishMigrations drops the old versions of CRDs, once the workloads that convert to the new ones are written.
func (a *application) finishMigrations(ctx context.Context) error {
	migrating := a.migrating
	a.migrating = nil
	return forEach(migrating, func(w written) error {
		return w.member.within(ctx, func(ctx context.Context) error {
			writer := w.result.Writer
			return a.change.engine.applier.Patiently(ctx, writer.Target.Ref, a.change.config.Timeouts.Update, func() error {
				definition, err := w.result.FinishMigration(ctx)
				if err == nil {
					_, err = writer.Settle(ctx, definition, nil)
				}
				return err
			})
		})
	})
}
