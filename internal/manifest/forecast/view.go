// Package forecast decides what a plan promises about the attributes object and
// sensitive_object. It is pure.
//
// Terraform plans a change twice, the second time during the apply and with no knowledge of the first.
// The second plan must repeat every known value of the first, and the keys of every object in it. So a
// forecast is made from state and configuration, which stay the same. Live data is used only for what
// those two cannot tell.
package forecast

import (
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Outputs are the computed attributes.
type Outputs struct {
	Object          any
	SensitiveObject any
}

// Unknown promises nothing.
var Unknown = Outputs{Object: tree.Unknown{}, SensitiveObject: tree.Unknown{}}

// Joined returns the object that the outputs hold, sensitive parts included.
func (o Outputs) Joined() tree.Object { return morph.Join(o.Object, o.SensitiveObject) }

// A View decides which parts of an object go to which attribute.
type View struct {
	Kind morph.Kind
	// Declared is the fitted manifest. The indexes in Sensitive refer to its lists.
	Declared  tree.Object
	Sensitive tree.Paths
	// WriteOnly is an outline of the fields that go to neither attribute.
	WriteOnly tree.Object
	// Status says whether the object's status is shown.
	Status bool
	// Fields is object_fields.
	Fields Selection
	// Keys has the top-level keys that an update may add to the object. Its values tell only
	// which of them are free text.
	Keys tree.Object
}

// Of returns the outputs for a live object.
func (v View) Of(live tree.Object) Outputs { return v.Refreshed(live, nil) }

// Refreshed is [View.Of], with the null fields of a prior object.
func (v View) Refreshed(live tree.Object, prior any) Outputs {
	outputs := v.split(v.Kind.Content(live, v.Status))
	public, _ := outputs.Object.(tree.Object)
	morph.KeepNulls(public, prior)
	return v.withoutFreeText(outputs, nil)
}

// Inherited returns the outputs for an object from another provider's state,
// which knows no sensitive_object and may be padded with nulls.
func Inherited(object tree.Object) Outputs {
	shaped := morph.Shape(tree.WithoutNulls(object), nil, nil)
	return View{Sensitive: kinds.For(kinds.RefOf(object).GroupKind()).Sensitive}.split(shaped)
}

// Fill returns planned outputs with the values of a live object for their unknowns.
func (v View) Fill(planned Outputs, live tree.Object) Outputs {
	shaped := v.Kind.Content(live, v.Status)
	v.frameNew(shaped)
	actual := v.withoutFreeText(v.split(shaped), nil)
	public, _ := actual.Object.(tree.Object)
	filled := Outputs{Object: morph.Fill(planned.Object, public, v.Kind.Schema), SensitiveObject: planned.SensitiveObject}
	if tree.IsUnknown(filled.SensitiveObject) {
		filled.SensitiveObject = actual.SensitiveObject
	}
	return filled
}

// frameNew gives a shaped object the keys that the manifest and the wait block add.
// It reports false if that cannot be told, because an unknown value may turn out null.
func (v View) frameNew(shaped tree.Object) bool {
	for key, value := range v.Declared {
		if _, present := shaped[key]; !present && tree.IsUnknown(value) {
			return false
		}
	}
	morph.Frame(shaped, v.Declared)
	v.frameStatus(shaped)
	return true
}

// framed returns a copy of the object in state with the keys that it has after an update.
func (v View) framed(seen tree.Object) tree.Object {
	shaped := tree.Copy(seen)
	morph.Frame(shaped, tree.Object{"metadata": v.Declared["metadata"]})
	for key := range v.Keys {
		tree.At(key).Set(shaped, shaped[key])
	}
	v.frameStatus(shaped)
	return shaped
}

func (v View) frameStatus(shaped tree.Object) {
	if v.Status {
		kinds.Status.Set(shaped, kinds.Status.Get(shaped))
	} else {
		delete(shaped, "status")
	}
}

func (v View) split(shaped tree.Object) Outputs {
	shaped = tree.Copy(shaped)
	for _, path := range morph.Placeholders(v.WriteOnly) {
		morph.Blank(shaped, v.writeOnlyIn(shaped, path))
	}
	public, sensitive := morph.Split(v.Fields.Of(shaped), v.sensitiveIn(shaped))
	return Outputs{Object: public, SensitiveObject: sensitive}
}

// writeOnlyIn finds the places in an object that may hold a write-only value.
// Its list item may have been renamed or copied, so the same field counts in undeclared items too.
func (v View) writeOnlyIn(object tree.Object, path tree.Path) tree.Paths {
	own, found := v.Kind.Schema.Translate(path, v.WriteOnly, object)
	return slices.DeleteFunc(path.Pattern().Expand(object), func(place tree.Path) bool {
		_, isDeclared := v.Kind.Schema.Translate(place, object, v.Declared)
		return found && isDeclared && !slices.Equal(place, own)
	})
}

// sensitiveIn finds the sensitive places in an object whose list items may have
// moved. Where it cannot be sure of an item, it takes them all.
func (v View) sensitiveIn(object tree.Object) tree.Paths {
	places := make(tree.Paths, len(v.Sensitive))
	for i, path := range v.Sensitive {
		place, found := v.Kind.Schema.Translate(path, v.Declared, object)
		byPosition := len(v.Kind.Schema.Unit(path, v.Declared)) < len(path)
		if !found || byPosition && !tree.Equal(path.Get(v.Declared), place.Get(object)) {
			place = path.Pattern()
		}
		places[i] = place
	}
	return places
}
