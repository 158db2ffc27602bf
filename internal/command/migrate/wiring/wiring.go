// Package wiring connects migrated blocks to this provider. It rewrites required_providers, provider blocks and the
// providers of module calls, so that each block reaches the cluster that it reached before.
package wiring

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/command/migrate/source"
)

// A Wiring is the providers of a tree of modules.
type Wiring struct {
	address string
	// all has each module before its callers.
	all     []*module
	modules map[*source.Module]*module
	reached map[moduleSlot]reach
}

type moduleSlot struct {
	*module
	slot
}

// A reach is what a slot leads to. Two slots reach the same clusters if their fingerprints are equal.
type reach struct {
	fingerprint string
	problem     error
}

// New reads a tree. The address is this provider's source.
func New(tree *source.Tree, address string) *Wiring {
	w := &Wiring{address: address, modules: map[*source.Module]*module{}, reached: map[moduleSlot]reach{}}
	for _, from := range tree.Modules {
		m := w.readModule(from)
		w.all, w.modules[from] = append(w.all, m), m
	}
	return w
}

// IsOld reports whether a resource or a data source belongs to one of the providers that are migrated from.
func (w *Wiring) IsOld(block *source.Block) bool {
	return block.Address() != "" && slices.Contains(oldFamilies, w.modules[block.File.Module].slotOf(block).family)
}

// Check returns a problem if an old block cannot be given a configuration of this provider.
func (w *Wiring) Check(block *source.Block) error {
	m := w.modules[block.File.Module]
	return w.reach(m, m.slotOf(block)).problem
}

// Provider returns a block's local name for this provider, and its alias. It works once [Wiring.Connect] has run.
func (w *Wiring) Provider(block *source.Block) (name, alias string) {
	m := w.modules[block.File.Module]
	return m.name, m.aliases[m.slotOf(block)]
}

func (w *Wiring) reach(m *module, s slot) reach {
	r, isKnown := w.reached[moduleSlot{m, s}]
	if isKnown {
		return r
	}
	if c, isOwn := m.ownConnection(s); isOwn {
		r = reach{m.Dir + "\n" + fingerprint(c.cluster), c.problem}
		if m.blocks[s] == nil && s.alias != "" { // Nothing is known of the callers, which pass it.
			r.fingerprint += usualNames[s.family] + "." + s.alias
		}
	} else {
		for _, call := range m.Callers {
			outer := w.reach(w.modules[call.File.Module], w.passedFor(call, s))
			r.fingerprint, r.problem = r.fingerprint+"("+outer.fingerprint+")", cmp.Or(r.problem, outer.problem, whyFixed(call))
		}
	}
	r.problem = cmp.Or(m.locked, r.problem)
	w.reached[moduleSlot{m, s}] = r
	return r
}

func whyFixed(call *source.Call) error {
	if call.File.Fixed != "" {
		return source.Problemf(call.Range, "its module is called in %s, which %s", call.File.Path, call.File.Fixed)
	}
	if given := call.Body.Value("providers"); given != nil && (given.Object() == nil || strings.Contains(given.Compact(), "[")) {
		return source.Problemf(given.Node.Range(), "its module is given one of many instances of a provider")
	}
	return nil
}

// passes returns the entries of a call's providers.
func passes(call *source.Call) []*source.Entry {
	if given := call.Body.Value("providers").Object(); given != nil {
		return given.Entries
	}
	return nil
}

// passedFor returns the caller's slot that a slot of the called module gets.
func (w *Wiring) passedFor(call *source.Call, s slot) slot {
	caller, child := w.modules[call.File.Module], w.modules[call.Child]
	for _, entry := range passes(call) {
		if child.slotNamed(entry.Name) == s {
			return caller.slotNamed(entry.Value.Compact())
		}
	}
	// The module was migrated along with another caller. This one still has the provider that its resources came from.
	if s == (slot{family: ours}) && !w.knowsOurs(caller) {
		return w.passedFor(call, slot{family: w.origins(child)[0]})
	}
	return s
}

// knowsOurs reports whether a module or one above it has declared this provider.
func (w *Wiring) knowsOurs(m *module) bool {
	return m.nameOf(ours) != "" || slices.ContainsFunc(m.Callers, func(call *source.Call) bool { return w.knowsOurs(w.modules[call.File.Module]) })
}

// origins returns the providers that the resources in and below a migrated module came from. There is at least one.
func (w *Wiring) origins(m *module) []family {
	found := map[family]bool{}
	var search func(*source.Module)
	search = func(m *source.Module) {
		for _, block := range m.Blocks {
			if block.Name == "moved" {
				found[familyNamed(prefixOf(typeIn(block.Body.Value("from"))))] = true
			}
		}
		for _, call := range m.Calls {
			if call.Child != nil {
				search(call.Child)
			}
		}
	}
	search(m.Module)
	if delete(found, foreign); len(found) == 0 {
		return []family{kubernetes}
	}
	return slices.Sorted(maps.Keys(found))
}
