package change

import (
	"context"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/bundle/view"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// An Object is one object's part in a change. It is declared, or in state, or both.
type Object struct {
	step.Object
	Key string
	Ref kinds.Ref
	// Item is nil for an object that leaves, and Stored for a new one.
	Item   *contents.Item
	Stored *Stored
	View   view.Object
	Phase  kinds.Phase
	Wave   int
	// Selection is nil unless the attribute live has an entry for the object.
	Selection forecast.Selection
	// Restarts is the counter in its pod template.
	Restarts int
	// Limits bound the waits for this object, within the bundle's own timeouts.
	Limits step.Timeouts
	// Settled means that the configuration has not changed for this object since the manifests in state.
	Settled bool
	// Due means that an apply has something to do for a declared object. If not, no request is made for it.
	Due bool
	// HoldsBack means that the object is waited for only because something comes after its wave.
	HoldsBack bool

	// Left is what a hook has left in the cluster. Its ID is empty until it has a name.
	Left state.Record
	// Twin is the lasting object that has a hook's name, or nil.
	Twin *Object
}

// Stored is one object as it stands in state.
type Stored struct {
	Key string
	state.Record
	Entry string
}

// Manifest returns the declared one, or else that in state.
func (o *Object) Manifest() tree.Object {
	if o.Declared != nil {
		return o.Declared.Manifest
	}
	return o.Held.Manifest
}

// Contains reports whether the object is the Namespace or the CRD of another.
func (o *Object) Contains(ref kinds.Ref) bool {
	inside := kinds.For(o.Ref.GroupKind()).Contents
	return inside != nil && inside(o.Manifest()).Hold(ref.Identity())
}

// OutlivesUninstall reports whether finding the object says nothing of whether its software is installed.
func (o *Object) OutlivesUninstall() bool { return o.Settings.Keeps() || o.Phase == kinds.Definitions }

// LiveOf returns the object's entry of the attribute live.
func (o *Object) LiveOf(kind morph.Kind, live tree.Object) tree.Object {
	return o.Selection.Of(kind.Content(live, o.Selection.Reaches(kinds.Status)))
}

// Inheriting returns the object for a step that goes on from all earlier instances of the bundle's name, if
// inherits says so. That is asked only once an object of such an instance is met.
func (o *Object) Inheriting(inherits func() bool) step.Object {
	object, own := o.Object, o.Owner().Stamp
	object.Succeeds = func(other kinds.Stamp) bool {
		return o.Succeeds != nil && o.Succeeds(other) || other.NamesTheSame(own) && inherits()
	}
	return object
}

// Within calls work with a context whose messages name the object and hide its secrets.
func (o *Object) Within(ctx context.Context, action policy.Action, work func(context.Context) error) error {
	scope := report.Scope{Subject: o.Ref.String(), Action: action}
	if o.Item != nil {
		scope.Origin = o.Item.Origin
	}
	return report.Within(ctx, scope, func(ctx context.Context) error {
		o.View.Conceal(ctx)
		return work(ctx)
	})
}

// ForEach works on objects side by side, each within its own scope.
func ForEach(ctx context.Context, objects []*Object, work func(context.Context, *Object) error) error {
	return batch.ForEach(objects, func(o *Object) error {
		return o.Within(ctx, policy.Undecided, func(ctx context.Context) error { return work(ctx, o) })
	})
}

// Refs names some objects as the cluster is asked for them.
func Refs(objects []*Object) []kinds.Ref {
	refs := make([]kinds.Ref, len(objects))
	for i, o := range objects {
		refs[i] = o.Ref
	}
	return refs
}
