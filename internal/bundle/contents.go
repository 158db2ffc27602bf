package bundle

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/lint"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// hookPrefix begins the key of a hook, which may so share its name with a lasting object.
const hookPrefix = "hook:"

// An item is one declared object.
type item struct {
	// key is the object's key in the objects attribute, which manifest_bundle uses too. In ref, a kind of
	// unknown scope counts as namespaced.
	key string
	ref kinds.Ref
	// isGenerated means that the name in ref is the object's generateName.
	isGenerated bool
	// manifest has only those nulls of a text that may have an effect. It is shared, and must not be changed.
	manifest tree.Object
	phase    kinds.Phase
	// wave is the weight of a hook.
	wave int
	// annotated is the hook that the annotations describe, or nil. hook is the same if the bundle runs it as one.
	annotated, hook *hook.Hook
	// origin says where the configuration declares it.
	origin string
	// text is the same for the objects of one text. An HCL object has one of its own.
	text string
	// inChart means that a chart has rendered it, and inCRDs that it is from the crds/ folder.
	inChart, inCRDs bool
	marks           chart.Marks
}

// The contents of a bundle are what its manifests declare.
type contents struct {
	// items has the lasting objects, and the hooks that the bundle runs.
	items map[string]*item
	// leftOut has the other hooks, and skipped what overrides leave out.
	leftOut, skipped []*item
	// oddities are the faults in the annotations of hooks that are written as ordinary objects.
	oddities []*report.Fault
	// written has every object as the configuration gives it, named or not.
	written []tree.Object
	// partial means that there may be more objects, which cannot be named yet.
	partial bool
	// render is nil without a chart.
	render *chart.Render
}

// Validate checks what can be checked without a cluster.
func (e *Engine) Validate(ctx context.Context, config *Resource) error {
	begin(ctx, config)
	declared, err := e.contentsOf(config)
	if e.instances.handoverFor(config, declared, false) != nil {
		// The create reports the faults, and can still store the inventory then.
		return nil
	}
	if err == nil && e.steps.Cluster.IsUnknown() {
		for _, object := range declared.written {
			lint.Warn(ctx, object)
		}
	}
	return errors.Join(config.check(), err)
}

func sameManifest(a, b *item) bool { return tree.Equal(a.manifest, b.manifest) }

// declareTheSame reports whether two contents are fully known and have the same objects with the same
// values. The order of the objects and the layout of their text do not count.
func (c *contents) declareTheSame(other *contents) bool {
	return !c.partial && !other.partial && maps.EqualFunc(c.items, other.items, sameManifest) && slices.EqualFunc(c.skipped, other.skipped, sameManifest)
}

// areAnUpgradeOf reports whether the manifests have changed, across a change of the argument hooks. A hook
// that only one of the two has does not count then.
func (c *contents) areAnUpgradeOf(old *contents) bool {
	before, after := old.byObjectKey(), c.byObjectKey()
	for key, it := range after {
		if was := before[key]; was == nil && it.annotated == nil || was != nil && !sameManifest(was, it) {
			return true
		}
	}
	for key, was := range before {
		if after[key] == nil && was.annotated == nil {
			return true
		}
	}
	return c.partial || old.partial
}

func (c *contents) byObjectKey() map[string]*item {
	items := map[string]*item{}
	for key, it := range c.items {
		if plain := strings.TrimPrefix(key, hookPrefix); plain == key || c.items[plain] == nil {
			items[plain] = it
		}
	}
	return items
}
