package lifecycle

import (
	"slices"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/openapi"
)

// A view decides which parts of a shaped object go to which attribute.
type view struct {
	schema *openapi.Schema
	// declared is the fitted manifest, whose list items the sensitive paths count.
	declared  tree.Object
	sensitive tree.Paths
	// writeOnly is an outline of the fields that go to neither.
	writeOnly tree.Object
}

func (t target) view(s Settings, declared, writeOnly tree.Object) view {
	return view{schema: t.kind.Schema, declared: declared, sensitive: t.sensitiveFields(s), writeOnly: writeOnly}
}

func (v view) outputs(shaped tree.Object) Outputs {
	shaped = tree.Copy(shaped)
	for _, path := range morph.Placeholders(v.writeOnly) {
		morph.Blank(shaped, v.writeOnlyIn(shaped, path))
	}
	public, sensitive := morph.Split(shaped, v.sensitiveIn(shaped))
	return Outputs{Object: public, SensitiveObject: sensitive}
}

// writeOnlyIn finds the places in an object that may hold a write-only value.
// Its list item may have been renamed or copied, so the same field counts in undeclared items too.
func (v view) writeOnlyIn(object tree.Object, path tree.Path) tree.Paths {
	own, found := v.schema.Translate(path, v.writeOnly, object)
	return slices.DeleteFunc(path.Pattern().Expand(object), func(place tree.Path) bool {
		_, isDeclared := v.schema.Translate(place, object, v.declared)
		return found && isDeclared && !slices.Equal(place, own)
	})
}

// sensitiveIn finds the sensitive places in an object whose list items may have
// moved. Where it cannot be sure of an item, it takes them all.
func (v view) sensitiveIn(object tree.Object) tree.Paths {
	places := make(tree.Paths, len(v.sensitive))
	for i, path := range v.sensitive {
		place, found := v.schema.Translate(path, v.declared, object)
		byPosition := len(v.schema.Unit(path, v.declared)) < len(path)
		if !found || byPosition && !tree.Equal(path.Get(v.declared), place.Get(object)) {
			place = path.Pattern()
		}
		places[i] = place
	}
	return places
}
