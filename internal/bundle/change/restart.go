package change

import (
	"slices"
	"strconv"

	"terraform-provider-kubernetes/internal/bundle/contents"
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

// countRestarts gives a workload in state its counter, raised by one if configuration that it reads
// has changed. That goes by the manifests in state, which are those of the last attempt: what a failed
// apply still owes is in the counter that it has stored.
func (b builder) countRestarts(o *Object) {
	if o.Stored == nil {
		return
	}
	changes, mayChange := false, false
	if contents.IsSet(b.Config.ArgumentsOf(o.Item.Ref).Restart) || b.Config.Unknown.Restart {
		changes, mayChange = b.configurationChanges(o)
	}
	if o.Restarts = o.Stored.Restarts; changes {
		o.Restarts++
	}
	o.Declared.Manifest = withRestarts(o.Declared.Manifest, o.Restarts)
	if mayChange || changes && b.Config.Unknown.Restart {
		o.Declared.Manifest = withCounter(o.Declared.Manifest, tree.Unknown{})
	}
}

func (b builder) configurationChanges(o *Object) (changes, mayChange bool) {
	content := func(it *contents.Item) []any {
		return []any{it.Manifest["data"], it.Manifest["stringData"], it.Manifest["binaryData"]}
	}
	for _, ref := range kinds.ConfigurationOf(o.Item.Ref, o.Declared.Manifest) {
		was, is := b.applied.Items[stages.KeyOf(ref)], b.Contents.Items[stages.KeyOf(ref)]
		if was != nil && is != nil && !slices.EqualFunc(content(was), content(is), tree.Equal) {
			isUnknown := tree.HasUnknown(content(is))
			changes, mayChange = changes || !isUnknown, mayChange || isUnknown
		}
	}
	return changes, mayChange && !changes
}
