package syntax

import (
	"go.yaml.in/yaml/v3"

	"terraform-provider-kubernetes/internal/tree"
)

// Respelled returns the places of the numbers and bools whose value does not give their text back, such
// as 1.10, 010 and no. The value is the one that was read from the node.
func Respelled(node *yaml.Node, value any) (places tree.Paths) {
	switch node = Resolved(node); node.Kind {
	case yaml.MappingNode:
		object, _ := value.(tree.Object)
		return respelledPairs(node.Content, object)
	case yaml.SequenceNode:
		list, _ := value.([]any)
		for i := range min(len(list), len(node.Content)) {
			for _, below := range Respelled(node.Content[i], list[i]) {
				places = append(places, tree.Path{tree.Index(i)}.Child(below...))
			}
		}
		return places
	default:
		if text, isScalar := tree.ScalarText(value); !isScalar || text == node.Value || isString(node) {
			return nil
		}
		// A later key, or one beside a merge, may have given the place another value.
		if own, _ := Value(node.Value); !tree.Equal(own, value) {
			return nil
		}
		return tree.Paths{nil}
	}
}

func respelledPairs(pairs []*yaml.Node, object tree.Object) (places tree.Paths) {
	for i := 0; i < len(pairs); i += 2 {
		if IsMergeKey(pairs[i]) {
			for _, source := range MergeSources(pairs[i+1]) {
				places = append(places, Respelled(source, object)...)
			}
			continue
		}
		key := KeyText(pairs[i])
		for _, below := range Respelled(pairs[i+1], object[key]) {
			places = append(places, tree.At(key).Child(below...))
		}
	}
	return places
}
