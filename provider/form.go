package provider

import (
	"bytes"
	"cmp"
	"net/url"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A manifest's form is how it is written: as text or as an object, with maps or
// with objects. Terraform lets a provider keep the value in state where the
// configured one means the same, and a change of form then plans nothing.

// A formChoice decides whether a plan keeps an attribute as state has it.
type formChoice struct {
	attribute string
	note      formNote
	// meansTheSame means that the configured value is equivalent to the one in state. isFirst means that
	// this is surely the first of Terraform's two plans.
	meansTheSame, isFirst bool
}

// settle replaces the configured value with the one in state, if the plan may keep that. For a value
// that is still unknown, it leaves a note if the second plan must not keep it.
func (c formChoice) settle(config, prior record) {
	configured := config.plain[c.attribute]
	switch {
	case bytes.Equal(config.values[c.attribute], prior.values[c.attribute]):
	case tree.HasUnknown(configured):
		// The second plan may keep the value in state only if that is sure to match this plan, as an object of
		// the same type is. A text is not, because Terraform may already know how the unknown text begins.
		if object, isObject := configured.(tree.Object); !isObject || hidesName(object) || !prior.typeOf(c.attribute).UsableAs(config.typeOf(c.attribute)) {
			c.note.leave()
		}
	case !c.meansTheSame:
	case c.isFirst:
		c.note.remove()
		config.take(c.attribute, prior)
	case !c.note.exists():
		config.take(c.attribute, prior)
	}
}

// hidesName reports whether a part of the name lies inside a larger unknown, and may turn out to change.
func hidesName(manifest tree.Object) bool {
	return tree.IsUnknown(manifest["metadata"]) || tree.IsUnknown(manifest["apiVersion"])
}

func (m manifest) note() formNote { return formNote(kinds.UID(m.resource.Outputs.Joined())) }

// hasNewForm reports whether Terraform reaches some value of the manifest by another path than in state.
func (m manifest) hasNewForm(prior manifest) bool {
	return !sameForm(m.typeOf("manifest"), prior.typeOf("manifest"))
}

func (r record) typeOf(name string) tftypes.Type {
	if t, err := r.values[name].Type(); err == nil && t != nil {
		return t
	}
	return dynamic
}

// sameForm compares two types where both have a value. An index reaches the
// item of a list and of a tuple alike, but the entry of a map is no attribute.
func sameForm(a, b tftypes.Type) bool {
	if a.Is(dynamic) || b.Is(dynamic) {
		return true
	}
	objectA, isObject := a.(tftypes.Object)
	objectB, both := b.(tftypes.Object)
	if isObject && both {
		for name, t := range objectA.AttributeTypes {
			if other, present := objectB.AttributeTypes[name]; present && !sameForm(t, other) {
				return false
			}
		}
		return true
	}
	itemsA, itemsB := itemTypes(a), itemTypes(b)
	for i := range max(len(itemsA), len(itemsB)) {
		if len(itemsA) > 0 && len(itemsB) > 0 && !sameForm(itemsA[min(i, len(itemsA)-1)], itemsB[min(i, len(itemsB)-1)]) {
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

// A formNote tells Terraform's second plan that the manifest was unknown in the first. It is an empty
// folder in Terraform's data directory, named by the object's uid or the bundle's stamp, because
// Terraform passes nothing from one plan to the other.
//
// The second plan needs it in two cases. If the manifest turns out to mean the same as the one in
// state, the plan must take the configured form, as the first did; without a note it keeps the form in
// state. If the object's name turns out to change, the plan must fail, while without a note it is
// taken for a first plan under -refresh=false and asks for a replacement.
//
// If the note is lost, Terraform stops before it writes the object, and the next run succeeds.
type formNote string

func (n formNote) path() string {
	return filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), "kubernetes-new-form", url.PathEscape(string(n)))
}

func (n formNote) leave()  { _ = os.MkdirAll(n.path(), 0o750) }
func (n formNote) remove() { _ = os.Remove(n.path()) }

func (n formNote) exists() bool {
	_, err := os.Stat(n.path())
	return n != "" && err == nil
}
