package lifecycle

import (
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// MemoryOfMove returns the private state of a resource that has just come from another provider.
func MemoryOfMove(isTyped bool) Memory {
	return Memory{Format: memoryFormat, JustMoved: true, Record: step.Record{Baseline: intent.Baseline{TakeOver: true, Moved: isTyped}}}
}

// afterMove takes the manifest from the object. A text that the move has left gives it only its layout.
func afterMove(state *Resource, kind morph.Kind, live tree.Object) *Refreshed {
	manifest, baseline := intent.Moved(kind, live, state.Policy)
	moved := &Refreshed{State: unwritten(state.Settings, kind, live, manifest, baseline)}
	if state.Manifest != nil {
		moved.Drift = tree.Replacing(state.manifest(), manifest)
	}
	return moved
}
