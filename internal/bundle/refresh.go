package bundle

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/tree"
)

// Refresh reads a bundle's objects, and returns its state with their drift written into Objects.
func (e *Engine) Refresh(ctx context.Context, prior *Resource) (*Resource, error) {
	begin(ctx, prior)
	if prior.Memory.FromHelm {
		return e.readRelease(ctx, prior)
	}
	if _, err := e.steps.Cluster(); errors.Is(err, target.ErrClusterUnknown) {
		prior.UIDs, prior.Memory.Refreshed = prior.Memory.uids(), false
		e.instances.meet(prior, true)
		return prior, nil
	} else if err != nil {
		return nil, err
	}
	c := e.newChange(prior, prior)
	members := where(slices.Concat(c.declared, c.leaving), func(m *member) bool { return m.Held != nil })
	r := &refresh{change: c, listing: e.list(ctx, members), state: c.newTally()}
	if err := forMembers(ctx, members, r.read); err != nil {
		return nil, err
	}
	for _, m := range slices.Concat(c.hooks, c.formerHooks) {
		if m.stored != nil {
			// A hook has no drift.
			r.state.put(m.stored.key, m.stored.record, m.refreshedHookEntry())
		}
	}
	for _, m := range where(c.declared, c.wasForeign) {
		r.state.put(m.key(), prior.Memory.Inventory[m.key()], prior.Objects[m.key()])
	}
	c.warnOfExpiry(ctx)
	r.state.memory.Unfinished = prior.Memory.Unfinished
	r.noteIfAllIsGone(members)
	refreshed := r.state.into(prior)
	memory := &refreshed.Memory
	memory.Refreshed, memory.Succeeded, memory.Shared = true, prior.Memory.Succeeded || r.succeeded.Load(), prior.Memory.Shared || r.shared.Load()
	e.instances.meet(refreshed, true)
	return refreshed, nil
}

type refresh struct {
	change  *change
	listing *listing
	state   *tally
	// shared means that another resource has taken an object, and succeeded that it is a later instance of this bundle.
	shared, succeeded atomic.Bool
}

func (m *member) refreshedHookEntry() string {
	if m.item == nil || m.Held.Behind {
		return m.stored.entry
	}
	return entryOf(m.shown(m.item.manifest, m.stored.record.Revisions, nil), "")
}

// noteIfAllIsGone makes the install and the run_once objects due again if what they worked on has been
// wiped out: all lasting objects, or all of those that have a namespace.
func (r *refresh) noteIfAllIsGone(members []*member) {
	lasting := where(members, func(m *member) bool { return !m.Held.Settings.RunOnce })
	if namespaced := where(lasting, func(m *member) bool { return m.Held.Ref.Namespace != "" }); len(namespaced) > 0 {
		lasting = namespaced
	}
	if len(lasting) == 0 || slices.ContainsFunc(lasting, func(m *member) bool { return m.fate != step.Gone }) {
		return
	}
	r.state.memory.Unfinished = install
	for _, m := range where(members, func(m *member) bool { return m.fate == step.Finished }) {
		r.state.drop(m.stored.key)
	}
}

// read leaves an object that is gone, or no longer ours, out of state.
func (r *refresh) read(ctx context.Context, m *member) error {
	h := m.Held
	seen, err := r.change.engine.steps.Observe(ctx, m.Object, r.listing.find)
	t, live := seen.Target, seen.Live
	if m.fate = seen.Fate; m.fate == step.Taken {
		r.shared.Store(true)
		r.succeeded.CompareAndSwap(false, r.change.isOwn(live))
	}
	if err != nil || m.fate == step.Gone || m.fate == step.Taken {
		return err
	}
	r.state.noteKept(step.KeptIn(live)...)
	var edits []tree.Edit
	if m.fate == step.Finished {
		h.Baseline = intent.Baseline{}
	} else if !h.Behind {
		edits, err = h.NoteDrift(t, intent.Observe(t.Kind, h.Prior(), live), drift.Difference.Edit)
	}
	if m.selects() && live != nil {
		r.state.putLive(m.key(), m.liveOf(t.Kind, live))
	} else if m.selects() {
		r.state.putLive(m.key(), r.change.prior.Live[m.key()])
	}
	record := m.stored.record
	record.Masked = m.masker.EverMasked(h.Manifest)
	record.Record, record.ID, record.UID, record.Drifted = h.Record, h.Ref.ImportID(), h.UID, len(edits) > 0
	if note := record.unfinished(h.Settings.Policy); h.Behind {
		r.state.put(m.stored.key, record, withNote(m.stored.entry, note))
	} else {
		r.state.put(m.stored.key, record, entryOf(m.shown(h.Manifest, record.Revisions, edits), note))
	}
	return err
}
