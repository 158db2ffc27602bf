package step

import (
	"cmp"
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/tree"
)

// creation returns the write of an object that state does not know.
func (e *Engine) creation(o Object) apply.Request {
	d := o.Declared
	return apply.Request{
		Config:  intent.Config{Policy: o.Settings.Policy, Manifest: d.Manifest, Respelled: d.Respelled, WriteOnly: d.WriteOnly, WriteOnlyDue: true, Stamp: d.Stamp},
		Timeout: o.Settings.Timeouts.Create, PostponeMigration: d.Batched && !o.IsHook, Repeatable: o.IsHook,
		Resumes:      func(live tree.Object) bool { return e.resumes(o, live) },
		LikelyAbsent: d.Batched && o.Held == nil && o.Settings.Policy.Ownership == intent.Create,
	}
}

// update returns the write of an object in state. If state has only a part of that, it reads the rest.
func (e *Engine) update(ctx context.Context, o Object) (apply.Request, error) {
	h, request := o.Held, e.creation(o)
	request.Prior, request.Timeout, request.Config.WriteOnlyDue = new(h.Prior()), o.Settings.Timeouts.Update, o.Declared.WriteOnlyDue
	if !h.Partial {
		return request, nil
	}
	ref := h.Ref
	ref.APIVersion = cmp.Or(tree.Text(h.Seen, "apiVersion"), ref.APIVersion)
	t, live, err := e.Cluster.Find(ctx, ref)
	switch {
	case live == nil && h.ByStamp:
		return request, cmp.Or(err, apply.ErrVanished)
	case live == nil:
		return request, err
	case h.ByStamp && !h.Namesake && o.Foreign(live) != "":
		return request, errors.New(o.Foreign(live) + " Nothing was written. Plan again")
	}
	if o.Conceal != nil {
		o.Conceal(ctx, live)
	}
	request.Prior, request.Live = h.priorFrom(t, live), live
	return request, nil
}

// priorFrom returns what state would hold if a refresh had stored all of a live object.
func (h *Held) priorFrom(t target.Target, live tree.Object) *intent.Prior {
	prior := h.Prior()
	prior.Seen = t.Kind.Content(live, h.HasStatus)
	if h.TakeOver && h.UID == "" && !h.Unconfirmed {
		// No refresh has followed a move from another provider, so state has only the object's name.
		prior.Manifest, prior.Baseline = intent.Moved(t.Kind, live, prior.Policy)
		prior.Stamp = ownership.StampOf(live)
		return &prior
	}
	if h.LacksOnlyFreeText {
		prior.Seen = t.Kind.WithFreeText(h.Seen, prior.Seen, prior.Policy.Sensitive(t.Kind))
	}
	if prior.Stamp = ownership.StampOf(live); h.Behind {
		// That differs from its bundle's stamp, which forces a write.
		prior.Stamp = ""
	}
	if h.AsApplied && h.IsComparable(t) {
		drifted := intent.Observe(t.Kind, prior, live).Drift()
		prior.Baseline = prior.Baseline.Overwriting(drifted)
		prior.Manifest = tree.Edited(h.Manifest, editsOf(t, drifted, h.Manifest, drift.Difference.Edit))
	}
	// The uid stays that of state, so that the write notices if someone has recreated the object.
	kinds.UIDPath.Set(prior.Seen, h.UID)
	return &prior
}

// Created reports whether a live object came from creating the manifest in state.
func (e *Engine) Created(ctx context.Context, h *Held, live tree.Object) (bool, error) {
	prior := h.Prior()
	config := intent.Config{Policy: prior.Policy, Manifest: h.Manifest, WriteOnlyDue: h.WriteOnlyPending}
	w, err := e.applier.Prepare(ctx, apply.Request{Config: config, Prior: &prior})
	if err != nil {
		return false, err
	}
	return w.Created(ctx, live)
}

// removal returns the deletion of an object in state. It fails in another cluster, where that would
// delete a stranger's object, or forget one that still runs.
func (e *Engine) removal(ctx context.Context, o Object) (removal.Request, error) {
	difference, err := e.otherCluster(ctx, o.Held)
	if difference != "" {
		err = errors.New("it is not deleted, and stays in state. " + difference + " If that cluster is gone for good, use `terraform state rm`")
	}
	return o.removal(), target.UnlessUnknown(err)
}
