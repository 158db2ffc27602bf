package lifecycle

import (
	"sync"

	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
)

// Under create_before_destroy, the apply plans the delete of the old instance from its state alone, and does
// not say which create has deposed it. But that one's deletion_policy = "keep" must count. So the first
// plan notes the successor's name. Without the note, any kept object of the kind may be the successor.

// creations are the objects that this run has created. They are safe for concurrent use.
type creations struct {
	// keeps maps the kind and name of each to whether it has deletion_policy = "keep", and keptKinds has the kinds of those that do.
	keeps, keptKinds sync.Map
}

func nameOf(ref kinds.Ref) string { return ref.Scoped(true).Identity().String() }

func (c *creations) add(ref kinds.Ref, keeps bool) {
	if c.keeps.Store(nameOf(ref), keeps); keeps {
		c.keptKinds.Store(ref.GroupKind(), true)
	}
}

// mayKeep reports whether the successor of an old instance may have deletion_policy = "keep".
func (c *creations) mayKeep(old *step.Held) bool {
	name, _ := note.Replaced.About(old.UID).Read()
	if keeps, isCreated := c.keeps.Load(name); isCreated {
		return keeps == true
	}
	_, hasKept := c.keptKinds.Load(old.Ref.GroupKind())
	return hasKept
}
