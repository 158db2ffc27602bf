package bundle

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/step"
	"terraform-provider-kubernetes/internal/target"
	"terraform-provider-kubernetes/internal/tree"
)

// Refresh reads a bundle's objects, and returns its state with their drift written into Objects.
func (e *Engine) Refresh(ctx context.Context, prior *Resource) (*Resource, error) {
	begin(ctx, prior)
	if _, err := e.steps.Cluster(); errors.Is(err, target.ErrClusterUnknown) {
		e.refreshed.Store(prior.Name, prior)
		return prior, nil
	} else if err != nil {
		return nil, err
	}
	c := e.newChange(prior, prior)
	members := where(slices.Concat(c.declared, c.leaving), func(m *member) bool { return m.Held != nil })
	refs := make([]kinds.Ref, len(members))
	for i, m := range members {
		refs[i] = m.Held.Ref
	}
	r := refresh{change: c, listing: e.list(ctx, refs), state: newTally(c.stamp)}
	if err := forMembers(ctx, members, r.read); err != nil {
		return nil, err
	}
	refreshed := r.state.into(prior)
	e.refreshed.Store(prior.Name, refreshed)
	return refreshed, nil
}

type refresh struct {
	change  *change
	listing *listing
	state   *tally
}

// read leaves an object that is gone, or no longer ours, out of state.
func (r refresh) read(ctx context.Context, m *member) error {
	h := m.Held
	t, live, err := r.listing.find(ctx, h.Ref)
	if err != nil {
		return err
	}
	fate, err := r.change.engine.steps.Observe(ctx, m.Object, t, live)
	if fate == step.Gone || fate == step.Taken {
		return err
	}
	var edits []tree.Edit
	if fate == step.Finished {
		h.Baseline = intent.Baseline{}
	} else if !h.Behind {
		edits, err = h.NoteDrift(t, intent.Observe(t.Kind, h.Prior(), live), drift.Difference.Edit)
	}
	record := m.stored.record
	record.Record, record.ID, record.UID, record.Drifted = h.Record, h.Ref.ImportID(), h.UID, len(edits) > 0
	if note := record.unfinished(h.Settings.Policy); h.Behind {
		r.state.put(m.stored.key, record, withNote(m.stored.entry, note))
	} else {
		r.state.put(m.stored.key, record, entryOf(m.masker.shown(h.Manifest, record.Revisions, edits), note))
	}
	return err
}
