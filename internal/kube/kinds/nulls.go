package kinds

import (
	"slices"

	"terraform-provider-kubernetes/internal/tree"
)

// openFields are the fields of the built-in kinds that are maps of strings, or free-form.
var openFields = []tree.Step{
	tree.Key("annotations"), tree.Key("binaryData"), tree.Key("data"), tree.Key("default"), tree.Key("labels"), tree.Key("matchLabels"),
	tree.Key("nodeSelector"), tree.Key("options"), tree.Key("parameters"), tree.Key("selector"), tree.Key("stringData"), tree.Key("volumeAttributes"),
}

func isNull(v any) bool { return v == nil }

// Nulls returns the null fields of a text's object that may have an effect on the server. It needs no
// schema, so that all plans agree on whether two texts differ. The others are as good as absent.
func Nulls(object tree.Object) tree.Paths {
	isCustom := !BuiltIn(RefOf(object).GroupKind().Group)
	return slices.DeleteFunc(tree.Find(object, isNull), func(path tree.Path) bool {
		if len(path) < 2 || Status.Covers(path) {
			return true
		}
		_, isField := path[len(path)-1].(tree.Key)
		isOpen := slices.ContainsFunc(path[:len(path)-1], func(step tree.Step) bool { return slices.Contains(openFields, step) })
		return !isField || !isOpen && (!isCustom || path[0] == tree.Key("metadata"))
	})
}

// WithoutIdleNulls returns a text's object, or a copy of it, whose only null fields are its [Nulls].
func WithoutIdleNulls(object tree.Object) tree.Object {
	if tree.Find(object, isNull) == nil {
		return object
	}
	kept := tree.WithoutNulls(object)
	for _, path := range Nulls(object) {
		path.Set(kept, nil)
	}
	return kept
}
