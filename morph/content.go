package morph

import (
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// volatile changes with every write, by anyone, and would make every refresh a change.
var volatile = tree.Paths{kinds.ResourceVersion, tree.At("metadata", "generation")}

// Content returns a live object as state holds it, before its sensitive parts are split off.
func (k Kind) Content(live tree.Object, withStatus bool) tree.Object {
	omitted := slices.Concat(volatile, k.Rules.Bulk)
	if !withStatus {
		omitted = append(omitted, kinds.Status)
	}
	shaped := Shape(live, k.Schema, omitted)
	CutDeep(shaped, 0)
	return shaped
}

// tooDeep stands in for what someone else has nested deeper than state can hold.
const tooDeep = "(nested too deeply to show)"

// CutDeep puts a note in the place of what nests too deeply inside v, which lies at the given depth.
func CutDeep(v any, depth int) any {
	switch inner := v.(type) {
	case tree.Object:
		if depth >= tree.MaxDepth {
			return tooDeep
		}
		for key, child := range inner {
			inner[key] = CutDeep(child, depth+1)
		}
	case []any:
		if depth >= tree.MaxDepth {
			return tooDeep
		}
		for i, child := range inner {
			inner[i] = CutDeep(child, depth+1)
		}
	}
	return v
}
