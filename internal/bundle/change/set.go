// Package change pairs the objects in a bundle's state with those that it declares. That takes no request and
// makes no choice, so a refresh, both plans and the apply all get the same. A set does not change once it is made,
// but for what a refresh observes of its objects.
package change

import (
	"slices"

	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/bundle/view"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Set is the difference between a bundle's state and its configuration.
type Set struct {
	// Prior is nil if there is nothing to start from. Contents are those of Config.
	Prior, Config *state.Resource
	Contents      *contents.Contents
	Situation
	// SameManifests means that the manifests in state declare the same objects as the configured ones, so
	// that state may keep them. IsUpgrade means that they have changed, whatever the arguments make of them.
	SameManifests, IsUpgrade bool
	Stamp                    kinds.Stamp
	View                     *view.Bundle
	// Declared and Leaving have the lasting objects, each in the order of their steps.
	Declared, Leaving []*Object
	// Hooks has those that are declared, in their order, and FormerHooks those that only state has.
	Hooks, FormerHooks []*Object

	// defaults are the provider's labels and annotations.
	defaults intent.Defaults
}

// A Situation says what Terraform does to the resource.
type Situation struct {
	// IsCreate means that it makes a new instance, which may go on from the state of an old one.
	IsCreate bool
	// IsDestroy means that it destroys one, and IsReplaced that this one has a successor.
	IsDestroy, IsReplaced bool
	Rendering             state.Rendering
}

// All returns every object of the set.
func (s *Set) All() []*Object { return slices.Concat(s.Declared, s.Leaving, s.Hooks, s.FormerHooks) }

// Lasting returns the objects that are no hooks.
func (s *Set) Lasting() []*Object { return slices.Concat(s.Declared, s.Leaving) }

// TakesOver reports whether the bundle takes a Helm release over.
func (s *Set) TakesOver() bool { return s.Prior != nil && s.Prior.Memory.FromHelm }

// Inherits reports whether state knows that objects may bear the stamp of an earlier instance.
func (s *Set) Inherits() bool {
	return s.Prior != nil && !s.IsDestroy && (s.Prior.Memory.Inherits || s.Prior.Memory.Stamp == "")
}

// IsKin reports whether some instance of the bundle has stamped a live object.
func (s *Set) IsKin(live tree.Object) bool {
	return policy.Owner{Stamp: s.Stamp}.RightsTo(ownership.StampOf(live)).Kin
}

// ShowsInstall reports whether a live object that a create finds means that its software is installed. An
// adopted account may be the cluster's own, and a destroy leaves what asks to stay. Live may be nil.
func (s *Set) ShowsInstall(o *Object, live tree.Object) bool {
	asksToStay := policy.WhyStays(policy.Keeping{Departure: policy.Destroy, Asks: policy.AsksOf(live)}) != ""
	return live != nil && !o.OutlivesUninstall() && !asksToStay && (s.IsKin(live) || o.Phase == kinds.Workloads)
}

// WasForeign reports whether state has the object as a chart's CRD that someone else has installed.
func (s *Set) WasForeign(o *Object) bool {
	return s.Prior != nil && s.Prior.Memory.Inventory[o.Key].Foreign
}

// NewTally begins the state that follows.
func (s *Set) NewTally() *state.Tally {
	memory := state.Memory{Stamp: s.Stamp, Defaults: s.defaults, Render: s.Config.Render(), Inherits: s.Inherits()}
	if s.Prior != nil {
		memory.Kept, memory.Marked = s.Prior.Memory.Kept, s.Prior.Memory.Marked
	}
	return state.NewTally(memory)
}

// Entry returns a declared object's entry once it is applied, and the counters of its masks. A create's two
// plans share no state, so its counters begin anew.
func (s *Set) Entry(o *Object) (entry string, revisions map[string]int) {
	manifest := o.Declared.Manifest
	if s.IsCreate {
		manifest = s.defaults.In(o.Item.Manifest)
	} else if o.Held != nil {
		revisions = o.View.Revisions()
	}
	return view.EntryOf(o.View.Shown(manifest, revisions, nil), ""), revisions
}
