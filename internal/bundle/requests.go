package bundle

import (
	"cmp"
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/target"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// isOwn reports whether an object bears the stamp of this bundle, or of an earlier instance of its name.
func (c *change) isOwn(live tree.Object) bool {
	stamp := kinds.StampOf(live)
	// Without private state, only the name in state tells which objects a renamed bundle had.
	hadName := c.prior != nil && c.prior.Memory.Stamp == "" && stamp.Bundle() == c.prior.Name
	return stamp.Bundle() != "" && (stamp.Bundle() == c.config.Name || stamp.Admits(c.stamp) || hadName)
}

// request returns the write of a declared member. For one in state it reads the
// object, and builds from it what the refresh of a single manifest would have stored.
func (c *change) request(ctx context.Context, m *member) (apply.Request, error) {
	request := apply.Request{
		Config:  intent.Config{Policy: m.settings.policy, Manifest: m.item.manifest, Stamp: c.stamp},
		Timeout: cmp.Or(m.settings.timeouts.Create, c.config.Timeouts.Create),
		Resumes: c.isOwn, LikelyAbsent: m.held == nil && m.settings.policy.Ownership == intent.Create, PostponeMigration: true,
	}
	if m.isNew() {
		return request, nil
	}
	t, live, err := c.engine.applier.Cluster.Find(ctx, m.held.ref)
	if live == nil {
		return request, err
	}
	if why := c.removal(m).Foreign(live); why != "" && !m.held.record.Namesake {
		return request, errors.New(why + " Nothing was written. Plan again")
	}
	request.Prior, request.Timeout = m.held.prior(t, live), cmp.Or(m.settings.timeouts.Update, c.config.Timeouts.Update)
	return request, nil
}

func (h *held) prior(t target.Target, live tree.Object) *intent.Prior {
	prior := intent.Prior{Policy: h.settings.policy, Manifest: h.manifest, Seen: t.Kind.Content(live, false), Baseline: h.record.Baseline}
	if !h.record.Behind {
		// If the object is behind, the stamp is left empty. It then differs from the bundle's, which forces a
		// write.
		prior.Stamp = kinds.StampOf(live)
	}
	if h.manifest["apiVersion"] == t.Ref.APIVersion {
		drifted := intent.Observe(t.Kind, prior, live).Drift()
		prior.Baseline = prior.Baseline.Overwriting(drifted)
		prior.Manifest = tree.Edited(h.manifest, editsOf(t.Kind, drifted, h.manifest))
	}
	kinds.UIDPath.Set(prior.Seen, h.record.UID)
	return &prior
}

func editsOf(kind morph.Kind, drifted []drift.Difference, manifest tree.Object) []tree.Edit {
	var edits []tree.Edit
	for _, difference := range drifted {
		edits = append(edits, kind.AsWritten(difference.Edit(), manifest)...)
	}
	return edits
}

// pruning is [change.removal] for an object that leaves. In an apply, it also allows deleting an
// object that an earlier instance of this bundle has stamped. A destroy does not, because it may be
// that of an old instance whose successor now holds the object.
func (c *change) pruning(ctx context.Context, m *member) (removal.Request, error) {
	request := c.removal(m)
	if request.UID != "" || c.isDestroy {
		return request, nil
	}
	_, live, err := c.engine.applier.Cluster.Find(ctx, request.Ref)
	if c.isOwn(live) {
		request.Stamp = kinds.StampOf(live)
	}
	return request, err
}

// removal returns the deletion of a member in state. Both state and configuration must allow it.
func (c *change) removal(m *member) removal.Request {
	h := m.held
	request := removal.Request{
		Ref: h.ref, UID: h.record.UID, Stamp: c.stamp, Namesake: h.record.Namesake, Writing: h.settings.policy,
		Deletion: m.settings.deletion, DataLoss: m.settings.dataLoss, Timeout: cmp.Or(m.settings.timeouts.Delete, c.config.Timeouts.Delete),
	}
	if h.record.Keep || h.settings.deletion == removal.Keep {
		request.Deletion = removal.Keep
	}
	if h.record.UID == "" {
		request.Confirm = func(_ context.Context, live tree.Object) (bool, error) { return c.isOwn(live), nil }
	}
	return request
}
