package bundle

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/mask"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/step"
	"terraform-provider-kubernetes/internal/tree"
)

// A change is the difference between a bundle's state and its configuration.
type change struct {
	engine *Engine
	// prior is nil if there is nothing to start from.
	prior, config *Resource
	contents      *contents
	// faults has an error for each faulty document. The objects that those were meant
	// to declare count as leaving, so a change with faults must not be carried out.
	faults error
	// sameManifests means that the manifests in state declare the same objects as the configured ones, so
	// that state may keep them.
	sameManifests bool
	// isCreate means that Terraform makes a new instance, which may go on from the state of an old one.
	isCreate bool
	stamp    kinds.Stamp
	// declared and leaving are in the order of an apply.
	declared, leaving []*member
}

func (e *Engine) newChange(prior, config *Resource) *change {
	declared, faults := e.contentsOf(config)
	c := &change{engine: e, prior: prior, config: config, contents: declared, faults: faults, stamp: kinds.NewStamp().InBundle(config.Name)}
	applied, held := &contents{partial: true}, map[kinds.Identity]*member{}
	if prior != nil {
		applied, _ = e.contentsOf(prior)
		c.stamp = cmp.Or(prior.Memory.Stamp, c.stamp).InBundle(config.Name)
		held, c.sameManifests = c.heldMembers(applied), prior.Namespace == config.Namespace && declared.declareTheSame(applied)
	}
	secrets := mask.NewSecrets(maskSource(config, declared), maskSource(prior, applied))
	for _, it := range declared.items {
		m := claim(held, it)
		m.item, m.settled = it, applied.items[it.key] != nil && tree.Equal(applied.items[it.key].manifest, it.manifest)
		m.Declared = &step.Declared{Manifest: it.manifest, Stamp: c.stamp, Unknown: config.Unknown.Settings, Paths: config.pathsOf(it.ref)}
		c.configure(m, it.ref, it.manifest)
		m.mask(secrets, config)
		c.declared = append(c.declared, m)
	}
	for _, m := range held {
		if !declared.partial {
			m.Pruned, m.settled = true, applied.items[m.stored.key] == nil
			c.configure(m, m.Held.Ref, nil)
			m.mask(secrets, config)
			c.leaving = append(c.leaving, m)
		}
	}
	slices.SortFunc(c.declared, inOrder)
	slices.SortFunc(c.leaving, inOrder)
	return c
}

func (c *change) configure(m *member, ref kinds.Ref, manifest tree.Object) {
	m.Settings, m.Owns = c.engine.settingsOf(c.config, ref, manifest), c.isOwn
	own, whole := m.Settings.Timeouts, c.config.Timeouts
	m.limits = own
	m.Settings.Timeouts = step.Timeouts{Create: cmp.Or(own.Create, whole.Create), Update: cmp.Or(own.Update, whole.Update), Delete: cmp.Or(own.Delete, whole.Delete)}
}

// heldMembers returns a member for each object in state.
func (c *change) heldMembers(applied *contents) map[kinds.Identity]*member {
	members := map[kinds.Identity]*member{}
	confirm := func(_ context.Context, live tree.Object) (bool, error) { return c.isOwn(live), nil }
	for key, r := range c.prior.inventory() {
		h := &step.Held{
			Record: r.Record, Ref: r.ref(), UID: r.UID, Stamp: c.stamp, AsApplied: true, Partial: true, Unconfirmed: r.UID == "", Confirm: confirm,
		}
		ref, entry := h.Ref, c.prior.Objects[key]
		if it := applied.items[key]; it != nil && !r.Behind {
			h.Manifest, ref = it.manifest, it.ref
		} else {
			h.Manifest = unmasked(entry)
		}
		if h.Settings = c.engine.settingsOf(c.prior, ref, h.Manifest); r.Keep {
			h.Settings.Deletion = removal.Keep
		}
		members[h.Ref.Identity()] = &member{Object: step.Object{Held: h}, stored: &stored{key: key, record: r, entry: entry}}
	}
	return members
}

// claim takes an item's member out of those in state, or returns a new one. It also looks for the
// object without its namespace, because a kind whose scope is not known yet is assumed to be
// namespaced, and may not be.
func claim(held map[kinds.Identity]*member, it *item) *member {
	for _, identity := range []kinds.Identity{it.ref.Identity(), it.ref.Scoped(false).Identity()} {
		if m := held[identity]; m != nil && (m.stored.key == it.key || m.Held.UID != "") {
			delete(held, identity)
			return m
		}
	}
	return &member{}
}

func inOrder(a, b *member) int {
	return cmp.Or(a.phase().Compare(b.phase()), cmp.Compare(a.key(), b.key()))
}

// isOwn reports whether an object bears the stamp of this bundle, or of an earlier instance of its name.
func (c *change) isOwn(live tree.Object) bool {
	stamp := ownership.StampOf(live)
	// Without private state, only the name in state tells which objects a renamed bundle had.
	hadName := c.prior != nil && c.prior.Memory.Stamp == "" && stamp.Bundle() == c.prior.Name
	return stamp.Bundle() != "" && (stamp.Bundle() == c.config.Name || stamp.Admits(c.stamp) || hadName)
}

// bearsStamp reports whether an object bears the stamp of the very instance in state.
func (c *change) bearsStamp(live tree.Object) bool {
	return ownership.StampOf(live) == c.prior.Memory.Stamp
}

// isDue reports whether an apply has anything to do for a declared member. If not, no request is made for it.
func (c *change) isDue(m *member) bool {
	switch h := m.Held; {
	case h == nil || h.Behind || !tree.Equal(h.Manifest, m.item.manifest):
		return true
	case h.Gone:
		return !m.Settings.RunOnce
	case h.Failed && c.isCreate:
		return true
	}
	return m.stored.record.Drifted || m.IsDue() || c.stamp != c.prior.Memory.Stamp || m.Settings.Wait != nil && m.WaitIsDue()
}
