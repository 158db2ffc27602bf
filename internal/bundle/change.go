package bundle

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report/mask"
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
	// isUpgrade means that the manifests have changed, whatever the arguments make of them.
	isUpgrade bool
	// isCreate means that Terraform makes a new instance, which may go on from the state of an old one.
	// isReplaced means that it destroys one that has such a successor.
	isCreate, isReplaced bool
	stamp                kinds.Stamp
	// defaults are the provider's labels and annotations.
	defaults intent.Defaults
	// declared and leaving have the lasting objects, each in the order of their steps.
	declared, leaving []*member
	// hooks has those that are declared, in their order, and formerHooks those that only state has.
	hooks, formerHooks []*member
	// operation is decided by the plan. skipsPreDelete means that a destroy has nothing left to run those hooks on.
	operation      operation
	skipsPreDelete bool
	rendering      rendering
}

func (e *Engine) newChange(prior, config *Resource) *change {
	declared, faults := e.contentsOf(config)
	c := &change{engine: e, prior: prior, config: config, contents: declared, faults: faults, stamp: kinds.NewStamp().InBundle(config.Name)}
	applied, held := &contents{partial: true}, holdings{}
	if c.defaults = e.steps.Defaults; prior == config {
		c.defaults = prior.Memory.Defaults
	}
	if prior != nil {
		applied, _ = e.contentsOf(prior)
		c.stamp = cmp.Or(prior.Memory.Stamp, c.stamp).InBundle(config.Name)
		held = c.holdings(applied)
		c.compareWith(applied)
	}
	for _, it := range declared.items {
		if it.hook == nil {
			c.declared = append(c.declared, c.declare(held.claim(it), it, applied))
		}
	}
	for _, it := range declared.items {
		if it.hook != nil {
			c.hooks = append(c.hooks, c.declare(held.claimHook(it), it, applied))
		}
	}
	if !declared.partial {
		c.leaving, c.formerHooks = c.letGo(maps.Values(held.lasting), applied), c.letGo(maps.Values(held.hooks), applied)
	}
	c.countRestarts(applied)
	secrets := mask.NewSecrets(maskSource(config, declared), maskSource(prior, applied))
	for _, m := range c.members() {
		m.mask(secrets, config)
		m.isOutlined = isSet(e.isOutlined(config))
	}
	c.advanceContainers()
	slices.SortFunc(c.declared, inOrder)
	slices.SortFunc(c.hooks, hookOrder)
	return c
}

func (c *change) members() []*member {
	return slices.Concat(c.declared, c.leaving, c.hooks, c.formerHooks)
}

func (c *change) compareWith(applied *contents) {
	if c.prior.hookMode() != c.config.hookMode() {
		c.isUpgrade = c.contents.areAnUpgradeOf(applied)
		return
	}
	c.sameManifests = c.prior.Namespace == c.config.Namespace && c.contents.declareTheSame(applied)
	c.isUpgrade = !c.sameManifests && (applied.partial || !maps.EqualFunc(c.contents.items, applied.items, sameManifest))
}

func (c *change) declare(m *member, it *item, applied *contents) *member {
	m.wave, m.settled = it.wave, applied.items[it.key] != nil && sameManifest(applied.items[it.key], it)
	// The item is copied, since the contents stay as the configuration has them.
	it = new(*it)
	m.item, it.manifest, m.selection = it, c.defaults.In(it.manifest), c.config.overridesOf(it.ref).ObjectFields
	m.Declared = &step.Declared{Manifest: it.manifest, Stamp: c.stamp, Unknown: c.config.Unknown.Settings, Paths: c.config.pathsOf(it.ref)}
	if c.configure(m, it.ref, it.manifest); it.inCRDs {
		c.configureInCRDs(m)
	}
	m.isRenderedAnew = c.contents.isRenderedAfter(applied)
	return m
}

func (c *change) letGo(unclaimed iter.Seq[*member], applied *contents) []*member {
	for m := range unclaimed {
		m.Pruned, m.wave, m.settled = true, m.stored.record.Wave, applied.items[m.stored.key] == nil
		c.configure(m, m.Held.Ref, nil)
		if m.Held.Settings.Keeps() && strings.HasPrefix(m.stored.key, hookPrefix) {
			m.Settings.Deletion = removal.Keep
		}
	}
	return slices.SortedFunc(unclaimed, inDeletionOrder)
}

func (c *change) configure(m *member, ref kinds.Ref, manifest tree.Object) {
	m.Settings, m.Owns = c.engine.settingsOf(c.config, ref, manifest), c.isOwn
	own, whole := m.Settings.Timeouts, c.config.Timeouts
	m.limits = own
	m.Settings.Timeouts = step.Timeouts{Create: cmp.Or(own.Create, whole.Create), Update: cmp.Or(own.Update, whole.Update), Delete: cmp.Or(own.Delete, whole.Delete)}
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
	case h == nil || h.Behind:
		return true
	case h.Gone:
		// New default labels are no reason to run it again.
		return !m.Settings.RunOnce || !m.settled
	case h.Failed && c.isCreate, !tree.Equal(h.Manifest, m.item.manifest), c.hasNewSelection(m), c.isCreate && m.selects():
		return true
	}
	return m.stored.record.Drifted || m.IsDue() || c.stamp != c.prior.Memory.Stamp || m.Settings.Wait != nil && m.WaitIsDue()
}
