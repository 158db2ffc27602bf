package kinds

import (
	"slices"

	"terraform-provider-kubernetes/internal/tree"
)

// Reserves reports whether a manifest asks for a value that only one object may have.
func (r Rules) Reserves(manifest tree.Object) bool {
	return slices.ContainsFunc(r.Reserved, func(pattern tree.Path) bool { return len(pattern.Expand(manifest)) > 0 })
}

// WithoutReserved leaves out of a body the values that the old object holds and that its deletion would free.
func (r Rules) WithoutReserved(body, old tree.Object) tree.Object {
	var held []any
	var edits []tree.Edit
	for _, pattern := range r.Reserved {
		for _, place := range pattern.Expand(old) {
			// Any number of Services may be headless, and of classes not be the default.
			if v := place.Get(old); !tree.IsZero(v) && v != "None" && !tree.Equal(v, []any{"None"}) {
				held = append(held, v)
			}
		}
	}
	for _, pattern := range r.Reserved {
		for _, place := range pattern.Expand(body) {
			if slices.ContainsFunc(held, func(v any) bool { return tree.Equal(v, place.Get(body)) }) {
				edits = append(edits, tree.Edit{Path: place})
			}
		}
	}
	return tree.Edited(body, edits)
}
