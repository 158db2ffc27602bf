package run

import (
	"time"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Definition is what this run is doing to a kind's CRD. Objects learn of it
// in time only if they depend on the CRD.
type Definition struct {
	// Pending holds while a write of it is only planned, so that the server's verdict on objects does not count.
	Pending bool
	// Changing adds that they are being planned for the first time, and may promise less.
	Changing bool
	// Written is when this run wrote it.
	Written time.Time
}

// CatchUp is how long the server may go on judging objects by their CRD's previous version.
const CatchUp = 5 * time.Second

// IsFresh reports whether the server may not have caught up with the CRD yet.
func (d Definition) IsFresh() bool { return time.Since(d.Written) < CatchUp }

// Definition returns what this run is doing to the CRD of an object's kind.
func (r *Run) Definition(ref kinds.Ref) Definition {
	entry, _ := r.definitions.Load(ref.GroupKind())
	found, _ := entry.(Definition)
	return found
}

// Define records what happens to the kinds that an object defines, if it is a CRD.
func (r *Run) Define(object tree.Object, definition Definition) {
	if defines := kinds.For(kinds.RefOf(object).GroupKind()).Defines; defines != nil {
		for _, kind := range defines(object) {
			r.definitions.Store(kind.GroupKind(), definition)
		}
	}
}
