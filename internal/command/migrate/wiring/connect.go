package wiring

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/command/migrate/source"
)

// secondName is this provider's local name where "kubernetes" is still needed for another.
const secondName = "manifests"

// Connect decides which providers each module has from now on, given the old blocks that migrate.
func (w *Wiring) Connect(migrates func(*source.Block) bool) error {
	for _, m := range w.all {
		m.noteOwnUses(migrates)
		for _, call := range m.Calls {
			if err := w.noteCall(m, call); err != nil {
				return err
			}
		}
		w.settle(m)
		w.chooseAliases(m)
	}
	w.chooseNames()
	return nil
}

func (m *module) noteOwnUses(migrates func(*source.Block) bool) {
	for _, block := range m.Blocks {
		if s := m.slotOf(block); s.family == ours || migrates(block) {
			m.wants[s], m.hasUse = true, true
		} else {
			m.keeps[s.family] = true
		}
	}
}

func (w *Wiring) noteCall(m *module, call *source.Call) error {
	child := w.modules[call.Child]
	for _, family := range oldFamilies {
		m.needs[family] = m.needs[family] || child == nil || child.needs[family]
	}
	if child == nil {
		return nil
	}
	for s := range child.wants {
		if _, isOwn := child.ownConnection(s); !isOwn {
			m.wants[w.passedFor(call, s)] = true
		}
	}
	if !child.wants[slot{family: ours}] || w.knowsOurs(m) {
		return nil
	}
	for _, origin := range w.origins(child) {
		if w.reach(m, w.passedFor(call, slot{family: origin})) != w.reach(m, w.passedFor(call, slot{family: ours})) {
			return source.Problemf(call.Range, "this module has been migrated for a caller whose providers have one connection, "+
				"and here they differ. Undo that, and name the folders of all its callers in one command")
		}
	}
	return nil
}

// settle keeps an old provider wherever something may use it. Of one that goes, no configuration is lost that
// a caller passes, and no block of hashicorp/kubernetes.
func (w *Wiring) settle(m *module) {
	slots := slices.Concat(m.declared, slices.Collect(maps.Keys(m.blocks)))
	for _, s := range slots {
		m.keeps[s.family] = m.keeps[s.family] || w.reach(m, s).problem != nil
	}
	for _, family := range oldFamilies {
		m.keeps[family] = m.keeps[family] || (m.needs[family] || m.locked != nil) && w.mentions(m, family)
		m.needs[family] = m.needs[family] || m.keeps[family]
	}
	for _, s := range slots {
		if s.family == ours || !m.keeps[s.family] && (s.family == kubernetes || slices.Contains(m.declared, s)) {
			m.wants[s] = true
		}
	}
}

// mentions reports whether a module requires, configures, passes or is passed a provider.
func (w *Wiring) mentions(m *module, wanted family) bool {
	for s := range m.blocks {
		if s.family == wanted {
			return true
		}
	}
	anyPass := func(calls []*source.Call, name func(*source.Entry) string) bool {
		return slices.ContainsFunc(calls, func(call *source.Call) bool {
			return slices.ContainsFunc(passes(call), func(entry *source.Entry) bool { return m.slotNamed(name(entry)).family == wanted })
		})
	}
	return m.nameOf(wanted) != "" || anyPass(m.Callers, func(entry *source.Entry) string { return entry.Name }) ||
		anyPass(m.Calls, func(entry *source.Entry) string { return entry.Value.Compact() })
}

// chooseAliases gives the slots of different providers one configuration if their connections are written alike.
func (w *Wiring) chooseAliases(m *module) {
	slots, taken := slices.SortedFunc(maps.Keys(m.wants), compareSlots), map[string]bool{}
	for i, s := range slots {
		alike := slices.IndexFunc(slots[:i], func(other slot) bool { return other.family != s.family && w.reach(m, other) == w.reach(m, s) })
		if alike >= 0 {
			m.aliases[s] = m.aliases[slots[alike]]
			continue
		}
		alias := s.alias
		for taken[alias] {
			alias = strings.TrimSuffix(usualNames[s.family]+"_"+alias, "_")
		}
		m.aliases[s], taken[alias] = alias, true
	}
}

// chooseNames takes the name "kubernetes" wherever it is free. Both CLIs mistake a passed provider for another if the caller,
// or any module that it calls, has that name for something else. So these modules choose together.
func (w *Wiring) chooseNames() {
	isTaken := func(m *module) bool { return m == nil || m.keeps[kubernetes] || m.familyOf("kubernetes") == foreign }
	yields := map[*module]bool{}
	for _, m := range w.all {
		group, isPassing := []*module{m}, false
		for _, call := range m.Calls {
			group = append(group, w.modules[call.Child])
			isPassing = isPassing || len(w.newPasses(call)) > 0 ||
				slices.ContainsFunc(passes(call), func(entry *source.Entry) bool { return m.slotNamed(entry.Value.Compact()).family == kubernetes })
		}
		mustYield := isPassing && slices.ContainsFunc(group, isTaken)
		for _, member := range group {
			yields[member] = yields[member] || mustYield
		}
	}
	// So do modules that share files.
	linkedYield := slices.ContainsFunc(w.all, func(m *module) bool { return m.IsLinked && (yields[m] || isTaken(m)) })
	for _, m := range w.all {
		free := cmp.Or(m.nameOf(kubernetes), "kubernetes")
		if yields[m] || isTaken(m) || m.IsLinked && linkedYield {
			free = secondName
		}
		m.name = cmp.Or(m.nameOf(ours), free)
	}
}
