package morph

import (
	"slices"

	"terraform-provider-kubernetes/internal/kinds"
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
	return Shape(live, k.Schema, omitted)
}
