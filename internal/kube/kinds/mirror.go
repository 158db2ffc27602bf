package kinds

import "terraform-provider-kubernetes/internal/tree"

// A Mirror names two fields that stand side by side, at any depth. The server
// copies Current to Old, or Old to Current if that is empty.
type Mirror struct {
	Current, Old tree.Key
	// Default is the value that means the same as none.
	Default string
}

// TwinOf returns the other field of the pair, if a step leads to one of them.
func (m Mirror) TwinOf(step tree.Step) (tree.Key, bool) {
	if step == m.Current {
		return m.Old, true
	}
	return m.Current, step == m.Old
}

var podAccount = &Mirror{Current: "serviceAccountName", Old: "serviceAccount", Default: "default"}
