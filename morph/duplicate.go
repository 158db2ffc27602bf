package morph

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
	"terraform-provider-kubernetes/payload/stream"
)

// duplicates finds the items of a merged list that have the identity of an earlier one. A create by other
// means takes some of those, such as two ports of one number, but server-side apply takes none.
func (f *fitter) duplicates(list []any, schema *openapi.Schema, path tree.Path) {
	if schema.Atomic || len(list) < 2 {
		return
	}
	index := schema.Index(list)
	for i, item := range list {
		if first := index.Find(item); first != openapi.Unpaired && first != i && isIdentified(item, schema) {
			f.misfit(append(path, tree.Index(i)), false, duplicate(item, schema, first))
		}
	}
}

// isIdentified is false if a part of an item's identity is missing, which is another fault, or is hidden.
func isIdentified(item any, list *openapi.Schema) bool {
	if item == Placeholder || tree.IsUnknown(item) {
		return false
	}
	return !slices.ContainsFunc(list.Keys, func(key openapi.MergeKey) bool {
		return tree.IsZero(key.Of(item)) || key.Of(item) == Placeholder
	})
}

// duplicate quotes an item's keys, which are names and numbers, and never the value in a set.
func duplicate(item any, list *openapi.Schema, first int) string {
	if len(list.Keys) == 0 {
		return fmt.Sprintf("this repeats item %d, and the list takes each value once. Remove one of the two", first)
	}
	keys := make([]string, len(list.Keys))
	for i, key := range list.Keys {
		value, _ := stream.EncodeJSON(key.Of(item))
		keys[i] = key.Name + " " + value
	}
	return fmt.Sprintf("this has %s, as item %d has, and server-side apply cannot tell the two apart. "+
		"Remove one of them, or change its %s", strings.Join(keys, " and "), first, list.Keys[0].Name)
}
