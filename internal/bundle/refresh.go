package bundle

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/preview"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/target"
	"terraform-provider-kubernetes/internal/tree"
)

// Refresh reads a bundle's objects, and returns its state with their drift written into Objects.
func (e *Engine) Refresh(ctx context.Context, prior *Resource) (*Resource, error) {
	begin(ctx, prior)
	if _, err := e.applier.Cluster(); errors.Is(err, target.ErrClusterUnknown) {
		e.refreshed.Store(prior.Name, prior)
		return prior, nil
	} else if err != nil {
		return nil, err
	}
	c := e.newChange(prior, prior)
	members := slices.DeleteFunc(slices.Concat(c.declared, c.leaving), func(m *member) bool { return m.held == nil })
	refs := make([]kinds.Ref, len(members))
	for i, m := range members {
		refs[i] = m.held.ref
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
	h := *m.held
	t, live, err := r.listing.find(ctx, h.ref)
	switch {
	case err != nil:
		return err
	case live == nil && m.item != nil && h.settings.runOnce && h.record.UID != "":
		h.record.Gone, h.record.WaitPending, h.record.Drifted, h.record.Baseline = true, false, false, intent.Baseline{}
		if !h.record.Behind {
			h.entry = entryOf(m.masker.shown(h.manifest, h.record.Revisions, nil), "")
		}
	case live == nil || !r.identify(ctx, &h.record, live):
		return nil
	case h.record.Behind:
		h.entry = withNote(h.entry, h.record.unfinished(h.settings.policy))
	default:
		if err := observe(ctx, m.masker, &h, t, live); err != nil {
			return err
		}
	}
	r.state.put(h.key, h.record, h.entry)
	return nil
}

// identify reports whether the bundle goes on managing a live object, and notes its uid.
func (r refresh) identify(ctx context.Context, record *record, live tree.Object) bool {
	subject, stamp, isOwn := report.Subject(ctx), kinds.StampOf(live), r.change.isOwn(live)
	switch {
	case record.UID == "" && (!isOwn || !stamp.Admits(r.change.stamp)):
		// What an earlier instance has stamped stays unconfirmed until this one has written it.
		return isOwn
	case record.UID != "" && !stamp.Admits(r.change.stamp):
		report.Warn(ctx, report.Warning{
			Summary: subject + " has left the bundle " + r.change.config.Name,
			Detail:  removal.Request{Stamp: r.change.stamp}.Foreign(live) + " This bundle will never delete it. Take it out of the manifests here.",
		})
		return false
	case record.UID != kinds.UID(live) && !isOwn:
		record.Namesake, record.Baseline.TakeOver = true, true
		report.Warn(ctx, report.Warning{
			Summary: subject + " was recreated outside Terraform",
			Detail:  "It has a new uid. The bundle manages the new object from now on, but will not delete it until an apply has written to it.",
		})
	}
	preview.WarnIfTerminating(ctx, kinds.RefOf(live), live)
	record.UID, record.Gone, record.ID = kinds.UID(live), false, kinds.RefOf(live).ImportID()
	return true
}

func observe(ctx context.Context, masker masker, h *held, t target.Target, live tree.Object) error {
	if h.manifest["apiVersion"] != t.Ref.APIVersion {
		preview.WarnOfUnservedVersion(ctx, t.Ref)
		return nil
	}
	observation := intent.Observe(t.Kind, intent.Prior{Policy: h.settings.policy, Manifest: h.manifest, Baseline: h.record.Baseline}, live)
	drifted := observation.Drift()
	// The manifests in state stay free of drift, so none of their values is overwritten.
	baseline, err := observation.Baseline(nil)
	h.record.Baseline, h.record.Drifted = baseline, len(drifted) > 0
	shown := masker.shown(h.manifest, h.record.Revisions, editsOf(t.Kind, drifted, h.manifest))
	h.entry = entryOf(shown, h.record.unfinished(h.settings.policy))
	return err
}
