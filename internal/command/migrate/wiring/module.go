package wiring

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"terraform-provider-kubernetes/internal/command/migrate/source"
)

// A family is one of the providers that a migration is about, whatever a module calls it.
type family int

// Their order is that in which they get their wish for an alias.
const (
	foreign family = iota
	ours
	kubernetes
	helm
	kubectl
)

// usualNames are the local names that the families have if a module declares none.
var usualNames = map[family]string{kubernetes: "kubernetes", helm: "helm", kubectl: "kubectl"}

var oldFamilies = []family{kubernetes, helm, kubectl}

func familyNamed(name string) family {
	for family, usual := range usualNames {
		if name == usual {
			return family
		}
	}
	return foreign
}

// familyAt goes by a source address. kubectl has several forks with one schema.
func (w *Wiring) familyAt(address string) family {
	parts := strings.Split(strings.ToLower(address), "/")
	family := familyNamed(parts[len(parts)-1])
	switch {
	case strings.EqualFold(address, w.address):
		return ours
	case family == kubectl || len(parts) == 1 || slices.Contains([]string{"hashicorp", "opentofu"}, parts[len(parts)-2]):
		return family
	}
	return foreign
}

// A slot is a provider configuration as one module sees it.
type slot struct {
	family family
	alias  string
}

func compareSlots(a, b slot) int {
	return cmp.Or(cmp.Compare(a.family, b.family), cmp.Compare(a.alias, b.alias))
}

// A module is what one says about providers.
type module struct {
	*source.Module
	// required is its required_providers block, and settings the terraform block that has it or can take it. Both may be nil.
	required *source.Entry
	settings *source.Block
	names    map[string]family
	blocks   map[slot]*source.Block
	// declared are its configuration_aliases.
	declared []slot
	// locked is why nothing about its providers can change, or nil.
	locked error

	// wants are the slots for which it needs a configuration of this provider, and aliases names those.
	wants   map[slot]bool
	aliases map[slot]string
	// keeps are the old providers that it goes on naming, and needs those that it or a module below it still uses.
	keeps, needs map[family]bool
	// hasUse means that a block of its own uses this provider.
	hasUse bool
	// name is its local name for this provider.
	name string
}

func (w *Wiring) readModule(from *source.Module) *module {
	m := &module{
		Module: from, names: map[string]family{}, blocks: map[slot]*source.Block{},
		wants: map[slot]bool{}, aliases: map[slot]string{}, keeps: map[family]bool{}, needs: map[family]bool{},
	}
	for _, block := range m.Blocks {
		if block.Name == "terraform" {
			w.readSettings(m, block)
		}
	}
	for _, block := range m.Blocks {
		if block.Name != "provider" || len(block.Labels) != 1 || m.familyOf(block.Labels[0]) == foreign {
			continue
		}
		alias, _ := block.Body.Value("alias").Literal()
		m.blocks[slot{m.familyOf(block.Labels[0]), alias}] = block
		m.lockIfFixed(block, "a provider is configured")
	}
	return m
}

func (w *Wiring) readSettings(m *module, block *source.Block) {
	required := block.Body.Get("required_providers")
	if required == nil || required.Body == nil {
		if m.settings == nil && block.File.Fixed == "" {
			m.settings = block
		}
		return
	}
	m.required, m.settings = required, block
	m.lockIfFixed(block, "the module's providers are required")
	for _, entry := range required.Body.Entries {
		// An entry may be only a version.
		address, hasSource := entry.Value.Object().Value("source").Literal()
		if m.names[entry.Name] = familyNamed(entry.Name); hasSource {
			m.names[entry.Name] = w.familyAt(address)
		}
		if aliases := entry.Value.Object().Value("configuration_aliases"); aliases != nil && m.names[entry.Name] != foreign {
			items, _ := aliases.Items()
			for _, item := range items {
				m.declared = append(m.declared, m.slotNamed(item.Compact()))
			}
		}
	}
}

func (m *module) lockIfFixed(block *source.Block, what string) {
	if file := block.File; file.Fixed != "" && m.locked == nil {
		m.locked = source.Problemf(block.Range, "%s in %s, which %s", what, file.Path, file.Fixed)
	}
}

func (m *module) familyOf(name string) family {
	if family, isDeclared := m.names[name]; isDeclared {
		return family
	}
	return familyNamed(name)
}

// nameOf returns the local name that the module declares for a family, or "".
func (m *module) nameOf(wanted family) string {
	if m.required != nil {
		for _, entry := range m.required.Body.Entries {
			if m.names[entry.Name] == wanted {
				return entry.Name
			}
		}
	}
	return ""
}

// slotNamed takes a text such as kubernetes.east.
func (m *module) slotNamed(text string) slot {
	name, alias, _ := strings.Cut(strings.Trim(text, `"`), ".")
	return slot{m.familyOf(name), alias}
}

// slotOf returns the configuration that a resource, a data source or a removed block uses.
func (m *module) slotOf(block *source.Block) slot {
	if given := block.Body.Value("provider"); given != nil && block.Address() != "" {
		return m.slotNamed(given.Compact())
	}
	if block.Address() != "" {
		return slot{family: m.familyOf(prefixOf(block.Labels[0]))}
	}
	if block.Name == "removed" {
		return slot{family: m.familyOf(prefixOf(typeIn(block.Body.Value("from"))))}
	}
	return slot{}
}

func prefixOf(resourceType string) string {
	prefix, _, _ := strings.Cut(resourceType, "_")
	return prefix
}

// typeIn returns the type of the resource that an address names in its own module, or "".
func typeIn(address *source.Expr) string {
	if address == nil {
		return ""
	}
	traversal, diags := hcl.AbsTraversalForExpr(address.Node)
	if diags.HasErrors() {
		return ""
	}
	return traversal.RootName()
}

// ownConnection returns that of the module's block for a slot. An empty block of a called module only stands for
// the one that it is given.
func (m *module) ownConnection(s slot) (c connection, isOwn bool) {
	block := m.blocks[s]
	if block == nil {
		return connection{}, len(m.Callers) == 0
	}
	c = readConnection(block, s.family)
	return c, len(m.Callers) == 0 || len(block.Body.Without("alias", "version").Entries) > 0
}
