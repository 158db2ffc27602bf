package wiring

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
)

// versionsFile gets the terraform block of a module that has none.
const versionsFile = "versions.tf"

// Rewrite makes the edits that [Wiring.Connect] has decided on. The references in provider blocks must be rewritten by now.
func (w *Wiring) Rewrite() error {
	for _, m := range w.all {
		if m.locked != nil || m.IsRemote {
			continue
		}
		for _, call := range m.Calls {
			w.rewriteCall(m, call)
		}
		if err := w.rewriteSettings(m); err != nil {
			return err
		}
	}
	return nil
}

// configurations returns the module's aliases of this provider, and the slots that each stands for.
func (m *module) configurations() ([]string, map[string][]slot) {
	slots := map[string][]slot{}
	for _, s := range slices.SortedFunc(maps.Keys(m.wants), compareSlots) {
		slots[m.aliases[s]] = append(slots[m.aliases[s]], s)
	}
	return slices.Sorted(maps.Keys(slots)), slots
}

func (m *module) reference(alias string) string { return strings.TrimSuffix(m.name+"."+alias, ".") }

// goes reports whether a slot's old provider leaves the module.
func (m *module) goes(family family) bool {
	return slices.Contains(oldFamilies, family) && !m.keeps[family]
}

// newPasses returns the caller's alias for each of the called module's. It is empty if inheriting does the same,
// and the call has not passed the providers before.
func (w *Wiring) newPasses(call *source.Call) map[string]string {
	caller, child := w.modules[call.File.Module], w.modules[call.Child]
	if child == nil || child.IsRemote {
		return nil
	}
	passed, isNeeded := map[string]string{}, false
	aliases, slots := child.configurations()
	for _, alias := range aliases {
		if _, isOwn := child.ownConnection(slots[alias][0]); !isOwn {
			passed[alias] = caller.aliases[w.passedFor(call, slots[alias][0])]
			isNeeded = isNeeded || alias != "" || passed[alias] != ""
		}
	}
	if isNeeded || slices.ContainsFunc(passes(call), func(entry *source.Entry) bool { return child.slotNamed(entry.Name).family != foreign }) {
		return passed
	}
	return nil
}

func (w *Wiring) rewriteCall(m *module, call *source.Call) {
	child := w.modules[call.Child]
	if child == nil || whyFixed(call) != nil {
		return
	}
	var before, after []string
	var items []hcltext.Item
	passed := w.newPasses(call)
	for _, alias := range slices.Sorted(maps.Keys(passed)) {
		items = append(items, hcltext.Set(child.reference(alias), m.reference(passed[alias])))
	}
	for _, entry := range passes(call) {
		item := entry.Set(entry.Name, entry.Value.Text())
		family := child.slotNamed(entry.Name).family
		if before = append(before, item.Text); !child.goes(family) && (family != ours || child.IsRemote) {
			items = append(items, item)
		}
	}
	for _, item := range items {
		after = append(after, item.Text)
	}
	switch given := call.Body.Get("providers"); {
	case slices.Equal(slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(after))):
	case given != nil:
		call.File.Replace(given.Range, "providers = "+hcltext.Object(items...))
	default:
		call.Extend(hcltext.Set("providers", hcltext.Object(items...)).Spaced())
	}
}

// rewriteBlocks gives each configuration one provider block, at the place of its first old one.
// It returns the aliases that have none.
func (m *module) rewriteBlocks() (blockless []string) {
	rewritten := map[*source.Block]bool{}
	aliases, slots := m.configurations()
	for _, alias := range aliases {
		withBlocks := slices.DeleteFunc(slices.Clone(slots[alias]), func(s slot) bool { return m.blocks[s] == nil })
		if len(withBlocks) == 0 {
			blockless = append(blockless, alias)
			continue
		}
		m.rewriteBlock(alias, withBlocks)
		rewritten[m.blocks[withBlocks[0]]] = true
	}
	for s, block := range m.blocks {
		if m.goes(s.family) && !rewritten[block] {
			block.Remove()
		}
	}
	return blockless
}

func (m *module) rewriteBlock(alias string, slots []slot) {
	first, block := slots[0], m.blocks[slots[0]]
	var extras []hcltext.Item
	for _, s := range slots {
		extras = append(extras, readConnection(m.blocks[s], s.family).extras()...)
	}
	isOurs := first.family == ours || first.family == kubernetes && m.goes(kubernetes) && block.Body.Get("version") == nil
	if isOurs && block.Labels[0] == m.name && first.alias == alias {
		if extras != nil {
			block.Extend(extras...)
		}
		return
	}
	items := slices.Concat(aliasArgument(alias), readConnection(block, first.family).items(), extras)
	text := hcltext.Block(source.Header("provider", m.name), items...)
	if m.goes(first.family) {
		block.File.Replace(block.Range, text)
	} else {
		block.Follow(text)
	}
}

func aliasArgument(alias string) []hcltext.Item {
	if alias == "" {
		return nil
	}
	return []hcltext.Item{hcltext.Set("alias", hcltext.Quote(alias))}
}

// rewriteSettings declares this provider, and what its aliases need: a block in a root module, and elsewhere a caller.
func (w *Wiring) rewriteSettings(m *module) error {
	var declared []hcltext.Item
	var blocks []string
	_, slots := m.configurations()
	for _, alias := range m.rewriteBlocks() {
		if alias != "" && len(m.Callers) == 0 && slots[alias][0].alias == "" {
			blocks = append(blocks, hcltext.Block(source.Header("provider", m.name), aliasArgument(alias)...))
		} else if alias != "" {
			declared = append(declared, hcltext.Item{Text: m.reference(alias)})
		}
	}
	required, isChanged := w.requiredProviders(m, declared)
	switch {
	case !isChanged:
	case m.required != nil:
		m.settings.File.Replace(m.required.Range, required)
	case m.settings != nil:
		m.settings.Extend(hcltext.Item{Text: required}.Spaced())
	default:
		blocks = slices.Insert(blocks, 0, hcltext.Block("terraform", hcltext.Item{Text: required}))
	}
	for _, block := range blocks {
		if m.settings != nil {
			m.settings.File.Append(block)
		} else if err := m.Append(versionsFile, block); err != nil {
			return err
		}
	}
	return nil
}

// requiredProviders returns that block, with this provider at the place of the first one that goes.
func (w *Wiring) requiredProviders(m *module, aliases []hcltext.Item) (text string, isChanged bool) {
	old := cmp.Or(m.required, &source.Entry{Body: &source.Body{}}).Body
	members := []hcltext.Item{hcltext.Set("source", hcltext.Quote(w.address))}
	if given := old.Value(m.nameOf(ours)).Object(); given != nil {
		members = given.Without("configuration_aliases").Items()
	}
	if aliases != nil {
		members = append(members, hcltext.Set("configuration_aliases", hcltext.List(aliases...)))
	}
	own, isPlaced := hcltext.Set(m.name, hcltext.Object(members...)), m.nameOf(ours) != ""
	var items []hcltext.Item
	for _, entry := range old.Entries {
		switch family := m.names[entry.Name]; {
		case family == ours && slices.ContainsFunc(aliases, func(alias hcltext.Item) bool { return !strings.Contains(entry.Value.Compact(), alias.Text) }),
			m.goes(family) && !isPlaced:
			items, isPlaced, isChanged = append(items, entry.With(own.Text)), true, true
		case m.goes(family):
			isChanged = true
		default:
			items = append(items, entry.Item())
		}
	}
	if !isPlaced && w.namesOurs(m) {
		items, isChanged = append(items, own), true
	}
	return hcltext.Block("required_providers", append(items, old.End)...), isChanged
}

// namesOurs reports whether the module's files will have this provider's name in them, or its callers' for it.
func (w *Wiring) namesOurs(m *module) bool {
	for s := range m.wants {
		if m.blocks[s] != nil {
			return true
		}
	}
	return m.hasUse || slices.ContainsFunc(slices.Concat(m.Calls, m.Callers), func(call *source.Call) bool { return len(w.newPasses(call)) > 0 })
}
