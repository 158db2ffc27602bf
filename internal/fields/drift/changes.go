package drift

import (
	"maps"
	"slices"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// A Change is a place where two versions of a document differ.
type Change struct {
	// Path holds in both versions: a list whose items came, went or moved is one change.
	Path    tree.Path
	Removed bool
}

// Changes returns the places where after differs from before. An atomic value
// changes whole, or a default of the old one could be taken for the new one's.
func Changes(before, after tree.Object, schema *openapi.Schema) []Change {
	return objectChanges(before, after, schema, nil)
}

func objectChanges(before, after tree.Object, schema *openapi.Schema, path tree.Path) []Change {
	var changes []Change
	for _, key := range tree.Keys(before) {
		if before[key] != nil && after[key] == nil {
			changes = append(changes, Change{Path: path.Child(tree.Key(key)), Removed: true})
		}
	}
	for _, key := range tree.Keys(after) {
		if step := tree.Key(key); after[key] != nil {
			changes = append(changes, valueChanges(before[key], after[key], schema.Child(step), append(path, step))...)
		}
	}
	return changes
}

func valueChanges(before, after any, schema *openapi.Schema, path tree.Path) []Change {
	whole := []Change{{Path: slices.Clone(path)}}
	var inner []Change
	switch after := after.(type) {
	case tree.Object:
		beforeObject, isObject := before.(tree.Object)
		if !isObject && (before != nil || len(after) == 0) {
			return whole
		}
		inner = objectChanges(beforeObject, after, schema, path)
	case []any:
		beforeList, isList := before.([]any)
		if !isList || !sameItems(beforeList, after, schema) {
			return whole
		}
		for i := range after {
			inner = append(inner, valueChanges(beforeList[i], after[i], schema.Child(tree.Every{}), append(path, tree.Index(i)))...)
		}
	default:
		if SameScalar(before, after, schema) {
			return nil
		}
		return whole
	}
	if len(inner) > 0 && schema.IsAtomic(after) {
		return whole
	}
	return inner
}

func sameItems(before, after []any, schema *openapi.Schema) bool {
	return slices.EqualFunc(before, after, func(a, b any) bool {
		return (a == nil) == (b == nil) && (schema.IsAtomic(after) || schema.SameItem(a, b))
	})
}

// Divergences returns the outermost places where two live objects differ, as
// paths into b. A list item that only a has is not among them.
func Divergences(a, b tree.Object, schema *openapi.Schema) tree.Paths {
	return divergences(a, b, schema, nil)
}

func divergences(a, b any, schema *openapi.Schema, path tree.Path) tree.Paths {
	if tree.Equal(a, b) {
		return nil
	}
	objectA, isObject := a.(tree.Object)
	objectB, bothObjects := b.(tree.Object)
	listA, isList := a.([]any)
	listB, bothLists := b.([]any)
	sameShape := isObject && bothObjects || isList && bothLists
	var found tree.Paths
	switch {
	case schema.IsAtomic(b) || !sameShape:
		return tree.Paths{path}
	case isObject:
		both := maps.Clone(objectA)
		maps.Copy(both, objectB)
		for _, key := range tree.Keys(both) {
			found = append(found, divergences(objectA[key], objectB[key], schema.Child(tree.Key(key)), path.Child(tree.Key(key)))...)
		}
	default:
		for i, pair := range schema.Pair(listB, listA) {
			if item := path.Child(tree.Index(i)); pair == openapi.Unpaired {
				found = append(found, item)
			} else {
				found = append(found, divergences(listA[pair], listB[i], schema.Items, item)...)
			}
		}
	}
	return found
}
