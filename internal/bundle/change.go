package bundle

import (
	"cmp"
	"reflect"
	"slices"

	"terraform-provider-kubernetes/internal/kinds"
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
	isDestroy     bool
	stamp         kinds.Stamp
	// declared and leaving are in the order of their phases.
	declared, leaving []*member
}

func (e *Engine) newChange(prior, config *Resource) *change {
	declared, faults := e.contentsOf(config)
	c := &change{engine: e, prior: prior, config: config, contents: declared, faults: faults, stamp: kinds.NewStamp().InBundle(config.Name)}
	applied, holdings := &contents{partial: true}, map[kinds.Identity]*held{}
	if prior != nil {
		applied, _ = e.contentsOf(prior)
		holdings, c.sameManifests = e.holdingsOf(prior, applied), prior.Namespace == config.Namespace && declared.declareTheSame(applied)
		c.stamp = cmp.Or(prior.Memory.Stamp, c.stamp).InBundle(config.Name)
	}
	spellings := spellingsOf(config)
	for _, it := range declared.items {
		m := &member{item: it, held: claim(holdings, it.ref)}
		m.settings = e.settingsOf(config, it.ref, it.manifest)
		m.masker = newMasker(config, spellings, it.ref, m.settings.policy)
		m.settled = applied.items[it.key] != nil && tree.Equal(applied.items[it.key].manifest, it.manifest)
		c.declared = append(c.declared, m)
	}
	for _, h := range holdings {
		if !declared.partial {
			m := &member{held: h, settings: e.settingsOf(config, h.ref, nil), settled: applied.items[h.key] == nil}
			m.masker = newMasker(config, spellings, h.ref, h.settings.policy)
			c.leaving = append(c.leaving, m)
		}
	}
	sortByPhase(c.declared)
	sortByPhase(c.leaving)
	return c
}

func (e *Engine) holdingsOf(state *Resource, applied *contents) map[kinds.Identity]*held {
	holdings := map[kinds.Identity]*held{}
	for key, record := range state.inventory() {
		h, ref := &held{key: key, record: record, entry: state.Objects[key]}, record.ref()
		h.ref = ref
		if it := applied.items[key]; it != nil && !record.Behind {
			h.manifest, ref = it.manifest, it.ref
		} else {
			h.manifest = unmasked(h.entry)
		}
		h.settings = e.settingsOf(state, ref, h.manifest)
		holdings[h.ref.Identity()] = h
	}
	return holdings
}

// claim removes the object that ref names from holdings, and returns it. It also looks for the object
// without its namespace, because a kind whose scope is not known yet is assumed to be namespaced, and
// may not be.
func claim(holdings map[kinds.Identity]*held, ref kinds.Ref) *held {
	for _, identity := range []kinds.Identity{ref.Identity(), ref.Scoped(false).Identity()} {
		if h := holdings[identity]; h != nil && (identity.Namespace == ref.Namespace || h.record.UID != "") {
			delete(holdings, identity)
			return h
		}
	}
	return nil
}

func sortByPhase(members []*member) {
	key := func(m *member) string {
		if m.item == nil {
			return m.held.key
		}
		return m.item.key
	}
	slices.SortFunc(members, func(a, b *member) int { return cmp.Or(cmp.Compare(a.phase(), b.phase()), cmp.Compare(key(a), key(b))) })
}

// isDue reports whether an apply has anything to do for a declared member. If not, no request is made for it.
func (c *change) isDue(m *member) bool {
	h := m.held
	switch {
	case h == nil || h.record.Behind || !tree.Equal(h.manifest, m.item.manifest):
		return true
	case h.record.Gone:
		return !m.settings.runOnce
	}
	return h.record.Drifted || h.record.unfinished(m.settings.policy) != "" || c.stamp != c.prior.Memory.Stamp ||
		!reflect.DeepEqual(h.settings.policy.ComputedFields, m.settings.policy.ComputedFields) || m.settings.wait != nil && m.waitsAnew()
}

func (m *member) waitsAnew() bool {
	return m.held.record.WaitPending || !reflect.DeepEqual(m.held.settings.wait, m.settings.wait)
}

// due returns the declared members that an apply has something to do for.
func (c *change) due() []*member {
	return slices.DeleteFunc(slices.Clone(c.declared), func(m *member) bool { return !c.isDue(m) })
}
