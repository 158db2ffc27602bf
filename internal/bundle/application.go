package bundle

import (
	"context"
	"slices"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
)

// An application carries a change out.
type application struct {
	change *change
	// state is right at every moment: it lists all that may have been written.
	state *tally
	// due has the lasting members that are written, in their order.
	due []*member
}

func newApplication(c *change) *application {
	a := &application{change: c, state: c.newTally(), due: where(c.declared, func(m *member) bool { return m.step.Action.Writes() })}
	slices.SortFunc(a.due, inOrder)
	a.state.memory.Unfinished = c.operation
	for _, m := range slices.Concat(c.declared, c.leaving, c.formerHooks) {
		switch {
		case m.isForeign():
			a.put(m, record{ID: m.item.ref.ImportID(), Foreign: true})
		case m.stored == nil:
		case m.item != nil && !c.isDue(m):
			a.put(m, m.stored.record)
		default:
			behind := m.stored.record
			behind.Behind, behind.Restarts = true, m.restarts
			a.state.put(m.stored.key, behind, withNote(m.stored.entry, behind.unfinished(m.Settings.Policy)))
		}
	}
	for _, m := range c.hooks {
		left := c.lastRunOf(m)
		left.Behind = false
		a.put(m, left)
	}
	return a
}

// put stores a declared member as configured.
func (a *application) put(m *member, r record) {
	var entry string
	entry, r.Revisions = m.planned(a.change.isCreate)
	r.Phase, r.Wave, r.Keep = m.item.phase, m.wave, m.Settings.Deletion == removal.Keep
	r.Masked, r.Restarts = m.masker.EverMasked(m.item.manifest), m.restarts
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

// run writes the waves between the hooks, and prunes only if all of them have succeeded.
func (a *application) run(ctx context.Context) error {
	c := a.change
	c.engine.instances.noteApplied(c.config)
	ctx = c.unblocking(ctx)
	pre, post := c.operation.events()
	for _, part := range []func() error{
		func() error { return a.prepareFor(ctx, c.hooksAt(pre)) },
		func() error { return a.runHooks(ctx, pre, c.hooksAt(pre)) },
		func() error { return a.writeWaves(ctx) },
		func() error { return a.pruneAll(ctx) },
		func() error { return a.runHooks(ctx, post, c.hooksAt(post)) },
	} {
		if err := part(); err != nil {
			return err
		}
	}
	a.state.memory.Unfinished = repair
	return nil
}

// prepareFor creates the missing Namespaces and CRDs for some pre hooks, and writes a chart's crds/ folder.
// Nothing else comes before those, since one may be a gate.
func (a *application) prepareFor(ctx context.Context, hooks []*member) error {
	missing := where(a.due, func(m *member) bool {
		return m.item.inCRDs || m.phase() == kinds.Definitions && m.step.Action == policy.Create
	})
	if len(hooks) == 0 || len(missing) == 0 {
		return nil
	}
	return a.writePhase(ctx, missing)
}

func (a *application) runHooks(ctx context.Context, name hook.Event, hooks []*member) error {
	return event{change: a.change, name: name, store: a.put}.run(ctx, hooks)
}

func (a *application) pruneAll(ctx context.Context) error {
	c := a.change
	if err := c.recallKept(ctx); err != nil {
		return err
	}
	leftovers := slices.DeleteFunc(c.leftovers(c.formerHooks), func(left *member) bool {
		return slices.ContainsFunc(c.hooks, func(m *member) bool { return m.item.ref.Identity() == left.Held.Ref.Identity() })
	})
	if err := c.prune(ctx, slices.Concat(leftovers, c.leaving), a.state); err != nil {
		return err
	}
	for _, m := range c.formerHooks {
		a.state.drop(m.key())
	}
	return nil
}

// result returns the state as it is now.
func (a *application) result() *Resource {
	for _, m := range where(a.change.declared, (*member).selects) {
		a.state.putLive(m.key(), a.change.liveAfter(m))
	}
	return a.state.into(a.change.config)
}
