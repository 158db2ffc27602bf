package bundle

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/bundle/release"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/bundle/view"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/tree"
)

// Refresh reads a bundle's objects, and returns its state with their drift written into Objects.
func (e *Engine) Refresh(ctx context.Context, prior *state.Resource) (*state.Resource, error) {
	begin(ctx, prior)
	read := e.readObjects
	if prior.Memory.FromHelm {
		read = e.Releases.ReadRecord
	}
	refreshed, err := read(ctx, prior)
	if err == nil {
		e.instances.Refreshed(refreshed)
	}
	return refreshed, err
}

func (e *Engine) readObjects(ctx context.Context, prior *state.Resource) (*state.Resource, error) {
	if set := e.skim(prior, prior); set != nil {
		if refreshed, err := e.readSet(ctx, prior, set); !errors.Is(err, errNeedsSchemas) {
			return refreshed, err
		}
	}
	return e.readSet(ctx, prior, e.Releases.Pair(prior, prior, change.Situation{}))
}

// readSet takes the objects of a state, which may be skimmed.
func (e *Engine) readSet(ctx context.Context, prior *state.Resource, set *change.Set) (*state.Resource, error) {
	if _, err := e.steps.Cluster(); errors.Is(err, target.ErrClusterUnknown) {
		prior.UIDs, prior.Deletions, prior.Memory.Refreshed = prior.Memory.UIDs(), set.AtRest(prior.Objects), false
		return prior, nil
	} else if err != nil {
		return nil, err
	}
	held := batch.Where(set.Lasting(), func(o *change.Object) bool { return o.Held != nil })
	refs := make([]kinds.Ref, len(held))
	for i, o := range held {
		refs[i] = o.Held.Ref
	}
	r := &refresh{steps: e.steps, set: set, listing: batch.List(ctx, e.steps.Cluster, refs), tally: set.NewTally()}
	r.isSkimmed = func(o *change.Object) bool { return set.Prior != prior && lacksSchema(o) }
	// The skimmed objects come first, so that starting over repeats no other request.
	for _, isSkimmed := range []bool{true, false} {
		if err := change.ForEach(ctx, batch.Where(held, func(o *change.Object) bool { return r.isSkimmed(o) == isSkimmed }), r.read); err != nil {
			return nil, err
		}
		if r.needsSchemas.Load() {
			return nil, errNeedsSchemas
		}
	}
	r.carryOver()
	release.WarnOfExpiry(ctx, set)
	isWipedOut := r.dropFinishedIfAllIsGone(held)
	refreshed := r.tally.Into(prior)
	refreshed.Deletions = set.AtRest(refreshed.Objects)
	was, memory := prior.Memory, &refreshed.Memory
	memory.Refreshed, memory.Succeeded, memory.Shared = true, was.Succeeded || r.succeeded.Load(), was.Shared || r.shared.Load()
	if memory.Unfinished = was.Unfinished; isWipedOut {
		memory.Unfinished = operation.Install
	}
	return refreshed, nil
}

type refresh struct {
	steps   *step.Engine
	set     *change.Set
	listing *batch.Listing
	tally   *state.Tally
	// isSkimmed reports whether an object was read without its schemas, and needsSchemas that such a one has changed.
	isSkimmed    func(*change.Object) bool
	needsSchemas atomic.Bool
	// fates has the step.Fate of each object.
	fates sync.Map
	// shared means that another resource has taken an object, and succeeded that it is a later instance of this bundle.
	shared, succeeded atomic.Bool
}

// carryOver stores the hooks and the foreign CRDs, which have no drift.
func (r *refresh) carryOver() {
	prior := r.set.Prior
	for _, o := range r.set.All() {
		switch {
		case r.set.WasForeign(o):
			r.tally.Put(o.Key, prior.Memory.Inventory[o.Key], prior.Objects[o.Key])
		case !o.IsHook || o.Stored == nil:
		case o.Item == nil || o.Held.Behind:
			r.tally.Put(o.Stored.Key, o.Stored.Record, o.Stored.Entry)
		default:
			r.tally.Put(o.Stored.Key, o.Stored.Record, view.EntryOf(o.View.Shown(o.Manifest(), o.Stored.Revisions, nil), ""))
		}
	}
}

// dropFinishedIfAllIsGone makes the run_once objects due again if what they worked on has been wiped
// out: all lasting objects, or all of those that have a namespace.
func (r *refresh) dropFinishedIfAllIsGone(held []*change.Object) (isWipedOut bool) {
	has := func(o *change.Object, fate step.Fate) bool { found, _ := r.fates.Load(o); return found == fate }
	lasting := batch.Where(held, func(o *change.Object) bool { return !o.Held.Settings.RunOnce })
	if namespaced := batch.Where(lasting, func(o *change.Object) bool { return o.Ref.Namespace != "" }); len(namespaced) > 0 {
		lasting = namespaced
	}
	if len(lasting) == 0 || slices.ContainsFunc(lasting, func(o *change.Object) bool { return !has(o, step.Gone) }) {
		return false
	}
	for _, o := range batch.Where(held, func(o *change.Object) bool { return has(o, step.Finished) }) {
		r.tally.Drop(o.Stored.Key)
	}
	return true
}

// read leaves an object that is gone, or no longer ours, out of state.
func (r *refresh) read(ctx context.Context, o *change.Object) error {
	seen, err := r.steps.Observe(ctx, o.Object, r.listing.Find)
	h, t, live := o.Held, seen.Target, seen.Live
	if r.fates.Store(o, seen.Fate); seen.Fate == step.Taken {
		r.shared.Store(true)
		r.succeeded.CompareAndSwap(false, r.set.IsKin(live))
	}
	if err != nil || seen.Fate == step.Gone || seen.Fate == step.Taken {
		return err
	}
	r.tally.NoteKept(kinds.KeptIn(live)...)
	var edits []tree.Edit
	if seen.Fate == step.Finished {
		h.Baseline = intent.Baseline{}
	} else if live != nil && !h.Behind {
		edits, err = h.NoteDrift(t, intent.Observe(t.Kind, h.Prior(), live), drift.Difference.Edit)
	}
	if o.Selection != nil && live != nil {
		r.tally.PutLive(o.Key, o.LiveOf(t.Kind, live))
	} else if o.Selection != nil {
		r.tally.PutLive(o.Key, r.set.Prior.Live[o.Key])
	}
	record := o.Stored.Record
	record.Masked = o.View.EverMasked(h.Manifest)
	record.Record, record.ID, record.UID, record.Drifted = h.Record, h.Ref.ImportID(), h.UID, len(edits) > 0
	note := record.Pending(h.Settings.Policy)
	if record.Generation = 0; live != nil && !record.Drifted && note == "" && o.View.IsOutlined() {
		record.Generation = t.Kind.Rules.GenerationOf(live)
	}
	switch {
	case r.isSkimmed(o) && (record.Generation != o.Stored.Generation || record.UID != o.Stored.UID):
		r.needsSchemas.Store(true)
	case r.isSkimmed(o):
		r.tally.Put(o.Stored.Key, record, o.Stored.Entry)
	case h.Behind:
		r.tally.Put(o.Stored.Key, record, view.WithNote(o.Stored.Entry, note))
	default:
		r.tally.Put(o.Stored.Key, record, view.EntryOf(o.View.Shown(h.Manifest, record.Revisions, edits), note))
	}
	return err
}
