package provider

import (
	"bytes"
	"context"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

// A manifest's form is how it is written: as text or as an object, with maps or
// with objects. Terraform lets a provider keep the value in state where the
// configured one means the same, and a change of form then plans nothing.

// Terraform passes nothing from its first plan to its second, so a note says that the manifest was
// unknown in the first. The second needs it in two cases. If the manifest turns out to mean the same as
// the one in state, the plan must take the configured form, as the first did. If the object's name turns
// out to change, the plan must fail, while without a note it is taken for a first plan under
// -refresh=false. If the note is lost, Terraform stops before it writes the object, and the next run succeeds.

// wholeManifest is the word in the note if the first plan did not even know the manifest's top-level keys. The
// second plan may then add none to object.
const wholeManifest = "whole"

// A formChoice decides whether a plan keeps an attribute as state has it.
type formChoice struct {
	// isIdentical means that the configured value is the one in state, and meansTheSame that it is equivalent.
	isIdentical, meansTheSame bool
	// isUnknown means that it is not wholly known, and mayFit that the one in state is sure to match this plan all the same.
	isUnknown, mayFit bool
	// isFirst means that this is surely the first of Terraform's two plans.
	isFirst, hasNote bool
}

// decide says whether the plan keeps the value in state, and whether there is a note afterwards.
func (c formChoice) decide() (keepsState, hasNote bool) {
	switch {
	case c.isIdentical:
		return false, false
	case c.isUnknown:
		return false, c.hasNote || !c.mayFit
	case c.meansTheSame && (c.isFirst || !c.hasNote):
		return true, false
	}
	return false, c.hasNote
}

// settle replaces an attribute's configured value with the one in state, if the plan may keep that.
func (c formChoice) settle(ctx context.Context, attribute string, n note.Note, config, prior tf.Record) {
	object, isObject := config.Plain[attribute].(tree.Object)
	c.isIdentical, c.hasNote = bytes.Equal(config.Values[attribute], prior.Values[attribute]), n.Exists()
	c.isUnknown = c.isUnknown || !c.isIdentical && tree.HasUnknown(config.Plain[attribute])
	// A text may not fit, because Terraform may already know how the unknown text begins.
	c.mayFit = c.isUnknown && isObject && tree.HasUnknown(object) && !hidesName(object) && prior.TypeOf(attribute).UsableAs(config.TypeOf(attribute))
	keepsState, hasNote := c.decide()
	switch {
	case hasNote && tree.IsUnknown(config.Plain[attribute]):
		n.Leave(ctx, wholeManifest)
	case hasNote && (!c.hasNote || c.isFirst):
		n.Leave(ctx, "")
	case c.hasNote && !hasNote:
		n.Remove()
	}
	if keepsState {
		config.Take(attribute, prior)
	}
}

// hidesName reports whether a part of the name lies inside a larger unknown, and may turn out to change.
func hidesName(manifest tree.Object) bool {
	return tree.IsUnknown(manifest["metadata"]) || tree.IsUnknown(manifest["apiVersion"])
}

func (m manifest) note() note.Note { return note.NewForm.About(kinds.UID(m.resource.Outputs.Joined())) }

// marksFit reports whether the configuration's sensitivity marks, which go by path, would cover the guarded
// places of the manifest in state. A text has at most one mark, which covers any form.
func (m manifest) marksFit(prior manifest, guarded func() tree.Paths) bool {
	return m.resource.IsText || bytes.Equal(m.Values["manifest"], prior.Values["manifest"]) ||
		sameForm(m.TypeOf("manifest"), prior.TypeOf("manifest"), nil, guarded())
}

// sameForm reports whether Terraform reaches the places by the same steps in two types, which stand at a
// path. An index reaches the item of a list and of a tuple alike, but the entry of a map is no attribute.
func sameForm(a, b tftypes.Type, at tree.Path, places tree.Paths) bool {
	if a.Is(tf.Dynamic) || b.Is(tf.Dynamic) || !places.Overlap(at) {
		return true
	}
	objectA, isObject := a.(tftypes.Object)
	objectB, both := b.(tftypes.Object)
	if isObject && both {
		for name, t := range objectA.AttributeTypes {
			if other, present := objectB.AttributeTypes[name]; present && !sameForm(t, other, at.Child(tree.Key(name)), places) {
				return false
			}
		}
		return true
	}
	itemsA, itemsB := itemTypes(a), itemTypes(b)
	for i := range max(len(itemsA), len(itemsB)) {
		if len(itemsA) > 0 && len(itemsB) > 0 &&
			!sameForm(itemsA[min(i, len(itemsA)-1)], itemsB[min(i, len(itemsB)-1)], at.Child(tree.Every{}), places) {
			return false
		}
	}
	return stepInto(a) == stepInto(b)
}

// itemTypes returns the types of a tuple's items, or the one type of a collection's.
func itemTypes(t tftypes.Type) []tftypes.Type {
	switch t := t.(type) {
	case tftypes.Tuple:
		return t.ElementTypes
	case tftypes.List:
		return []tftypes.Type{t.ElementType}
	case tftypes.Set:
		return []tftypes.Type{t.ElementType}
	case tftypes.Map:
		return []tftypes.Type{t.ElementType}
	}
	return nil
}

// stepInto names the kind of step that leads into a value.
func stepInto(t tftypes.Type) string {
	switch t.(type) {
	case tftypes.Object:
		return "attribute"
	case tftypes.Map:
		return "key"
	case tftypes.Tuple, tftypes.List:
		return "index"
	case tftypes.Set:
		return "value"
	}
	return ""
}
