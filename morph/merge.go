package morph

import (
	"slices"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// Merge returns over laid on base, as server-side apply would lay it. The
// items of base keep their indexes.
func Merge(base, over tree.Object, schema *openapi.Schema) tree.Object {
	merged := tree.Copy(base)
	if merged == nil {
		merged = tree.Object{}
	}
	for key, child := range over {
		merged[key] = mergeValue(merged[key], child, schema.Child(tree.Key(key)))
	}
	return merged
}

func mergeValue(base, over any, schema *openapi.Schema) any {
	baseObject, isObject := base.(tree.Object)
	if overObject, both := over.(tree.Object); isObject && both {
		return Merge(baseObject, overObject, schema)
	}
	merged, isList := base.([]any)
	overList, both := over.([]any)
	if !isList || !both || schema.IsAtomic(over) {
		return tree.Copy(over)
	}
	for i, at := range schema.Pair(overList, merged) {
		if at != openapi.Unpaired {
			merged[at] = mergeValue(merged[at], overList[i], schema.Items)
		} else if overList[i] != nil {
			merged = append(merged, tree.Copy(overList[i]))
		}
	}
	return merged
}

// Displaced returns the lists of base from which [Merge] would lose something:
// they have no merge key, and over has a list that does not repeat their items.
func Displaced(base, over tree.Object, schema *openapi.Schema) tree.Paths {
	var displaced tree.Paths
	merged := Merge(base, over, schema)
	settled := tree.Find(merged, tree.IsUnknown).Set()
	for _, leaf := range tree.Find(base, tree.IsScalar) {
		unit := schema.Unit(leaf, base)
		depth := slices.IndexFunc(leaf[len(unit):], func(step tree.Step) bool { _, isItem := step.(tree.Index); return isItem })
		if depth < 0 {
			continue
		}
		list := leaf[:len(unit)+depth]
		if !settled.Cover(list) && !repeats(list.Get(merged), list.Get(base)) {
			displaced = append(displaced, list)
		}
		settled.Add(list)
	}
	return displaced
}

// repeats reports whether whole holds all of part, or may once it is known.
func repeats(whole, part any) bool {
	switch part := part.(type) {
	case tree.Object:
		return tree.IsUnknown(whole) || !slices.ContainsFunc(tree.Keys(part), func(key string) bool { return !repeats(tree.At(key).Get(whole), part[key]) })
	case []any:
		items, _ := whole.([]any)
		return tree.IsUnknown(whole) || repeatsItems(items, part)
	}
	return tree.IsUnknown(whole) || tree.IsUnknown(part) || part == Placeholder || tree.Equal(whole, part)
}

// repeatsItems searches on from the last match, since a list mostly keeps its order.
func repeatsItems(whole, part []any) bool {
	start := 0
	for _, item := range part {
		if item == nil {
			continue
		}
		matches := func(candidate any) bool { return repeats(candidate, item) }
		if at := slices.IndexFunc(whole[start:], matches); at >= 0 {
			start += at
		} else if !slices.ContainsFunc(whole[:start], matches) {
			return false
		}
	}
	return true
}
