package bundle

import (
	"slices"
	"strconv"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/stages"
	"terraform-provider-kubernetes/internal/tree"
)

// restart_on_config_change rolls a workload by a counter in its pod template. A digest would let
// someone test guesses at a Secret.

var restartCounter = tree.At("spec", "template", "metadata", "annotations", "terraform.local/restarts")

// withRestarts returns a workload's manifest with its counter, which is absent until the first restart.
func withRestarts(manifest tree.Object, restarts int) tree.Object {
	if restarts == 0 {
		return manifest
	}
	return withCounter(manifest, strconv.Itoa(restarts))
}

func withCounter(manifest tree.Object, counter any) tree.Object {
	for depth := range restartCounter {
		if tree.IsUnknown(restartCounter[:depth].Get(manifest)) {
			return manifest
		}
	}
	return tree.Edited(manifest, []tree.Edit{{Path: restartCounter, Value: counter}})
}

// countRestarts gives each workload in state its counter, raised by one if configuration that it reads
// has changed. That goes by the manifests in state, which are those of the last attempt: what a failed
// apply still owes is in the counter that it has stored.
func (c *change) countRestarts(applied *contents) {
	for _, m := range where(c.declared, func(m *member) bool { return m.stored != nil }) {
		m.restarts, m.withoutCounter = m.stored.record.Restarts, m.item.manifest
		changes, mayChange := false, false
		if isSet(c.config.Arguments.under(c.config.overridesOf(m.item.ref)).Restart) || c.config.Unknown.Restart {
			changes, mayChange = c.configurationChanges(m, applied)
		}
		if changes {
			m.restarts++
		}
		manifest := withRestarts(m.item.manifest, m.restarts)
		if mayChange || changes && c.config.Unknown.Restart {
			manifest = withCounter(manifest, tree.Unknown{})
		}
		m.item.manifest, m.Declared.Manifest = manifest, manifest
	}
}

func (c *change) configurationChanges(m *member, applied *contents) (changes, mayChange bool) {
	content := func(it *item) []any {
		return []any{it.manifest["data"], it.manifest["stringData"], it.manifest["binaryData"]}
	}
	for _, ref := range kinds.ConfigurationOf(m.item.ref, m.item.manifest) {
		was, is := applied.items[stages.KeyOf(ref)], c.contents.items[stages.KeyOf(ref)]
		if was != nil && is != nil && !slices.EqualFunc(content(was), content(is), tree.Equal) {
			isUnknown := tree.HasUnknown(content(is))
			changes, mayChange = changes || !isUnknown, mayChange || isUnknown
		}
	}
	return changes, mayChange && !changes
}
