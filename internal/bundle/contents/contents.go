// Package contents reads what a bundle declares: its arguments, and the objects of its manifests and its chart.
// It makes no request.
package contents

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// HookPrefix begins the key of a hook, which may so share its name with a lasting object.
const HookPrefix = "hook:"

// An Item is one declared object.
type Item struct {
	// Key is the object's key in the objects attribute, which manifest_bundle uses too. In Ref, a kind of
	// unknown scope counts as namespaced.
	Key string
	Ref kinds.Ref
	// IsGenerated means that the name in Ref is the object's generateName.
	IsGenerated bool
	// Manifest has only those nulls of a text that may have an effect. It is shared, and must not be changed.
	Manifest tree.Object
	// Respelled are the places whose values YAML has read from another spelling.
	Respelled tree.Paths
	Phase     kinds.Phase
	// Wave is the weight of a hook.
	Wave int
	// Annotated is the hook that the annotations describe, or nil. Hook is the same if the bundle runs it as one.
	Annotated, Hook *hook.Hook
	// Origin says where the configuration declares it.
	Origin string
	// Text is the same for the objects of one text. An HCL object has one of its own.
	Text string
	// InChart means that a chart has rendered it, and InCRDs that it is from the crds/ folder.
	InChart, InCRDs bool
	Marks           chart.Marks
	// Rendered is the manifest before any kustomization, if Marks has all that a chart has generated in it.
	Rendered tree.Object
}

// IsDeleteHook reports whether the object is annotated to run in a destroy.
func (it *Item) IsDeleteHook() bool {
	return it.Annotated != nil && it.Annotated.RunsAt(hook.PreDelete, hook.PostDelete)
}

// Contents are what a bundle's manifests and its chart declare.
type Contents struct {
	// Items has the lasting objects, and the hooks that the bundle runs.
	Items map[string]*Item
	// LeftOut has the other hooks, and Skipped what overrides leave out.
	LeftOut, Skipped []*Item
	// Hooks is the argument of that name, with its default.
	Hooks HookMode
	// Faults has an error for each faulty document. The objects that those were meant to declare are
	// missing, so such contents must not be applied.
	Faults error
	// Oddities are the faults in the annotations of hooks that are written as ordinary objects.
	Oddities []*report.Fault
	// Written has every object as the configuration gives it, named or not.
	Written []tree.Object
	// Partial means that there may be more objects, which cannot be named yet.
	Partial bool
	// Render is nil without a chart.
	Render *chart.Render
}

// SameManifest reports whether two items declare the same values.
func SameManifest(a, b *Item) bool { return tree.Equal(a.Manifest, b.Manifest) }

// DeclareTheSame reports whether two contents are fully known and have the same objects with the same
// values. The order of the objects and the layout of their text do not count.
func (c *Contents) DeclareTheSame(other *Contents) bool {
	return !c.Partial && !other.Partial && maps.EqualFunc(c.Items, other.Items, SameManifest) && slices.EqualFunc(c.Skipped, other.Skipped, SameManifest)
}

// AreAnUpgradeOf reports whether the manifests have changed, across a change of the argument hooks. A hook
// that only one of the two has does not count then.
func (c *Contents) AreAnUpgradeOf(old *Contents) bool {
	before, after := old.byObjectKey(), c.byObjectKey()
	for key, it := range after {
		if was := before[key]; was == nil && it.Annotated == nil || was != nil && !SameManifest(was, it) {
			return true
		}
	}
	for key, was := range before {
		if after[key] == nil && was.Annotated == nil {
			return true
		}
	}
	return c.Partial || old.Partial
}

func (c *Contents) byObjectKey() map[string]*Item {
	items := map[string]*Item{}
	for key, it := range c.Items {
		if plain := strings.TrimPrefix(key, HookPrefix); plain == key || c.Items[plain] == nil {
			items[plain] = it
		}
	}
	return items
}
