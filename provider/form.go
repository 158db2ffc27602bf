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
	// meansTheSame allows it, and isFirst means that this is surely the first of Terraform's two plans.
	meansTheSame, isFirst bool
}

// settle gives a configuration the value in state, if it is to be kept.
func (c formChoice) settle(config, prior record) {
	configured := config.plain[c.attribute]
	switch {
	case bytes.Equal(config.values[c.attribute], prior.values[c.attribute]):
	case tree.HasUnknown(configured):
		// Terraform may know how an unknown text begins, so only an object of the same type is sure to fit the plan.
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

// A formNote, named by an object's uid or a bundle's stamp, tells the second plan that the first had
// to take the configured form, because a value was unknown. If that value turns
// out unchanged, nothing in the request tells this from a first plan that kept
// the form in state and ran only for a new sensitivity mark. So the note is an
// empty folder in Terraform's data directory, which goes along with a saved plan.
// It also tells a name that has turned out to change from one that a plan under -refresh=false changes.
// Without it, Terraform stops before any write, and the next run succeeds.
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
