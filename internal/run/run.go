// Package run holds what the resources of one plan, or of one apply, know of
// each other. Terraform starts the provider afresh for each of the two, so
// nothing here passes from a plan to its apply.
package run

import (
	"sync"
	"sync/atomic"
	"time"

	"terraform-provider-kubernetes/internal/kinds"
)

// PlanningGrace is how long the plan of one resource waits for others, which Terraform plans side by
// side with it, to record what they will do.
const PlanningGrace = time.Second

// A Run is safe for concurrent use, and its zero value has seen nothing yet.
type Run struct {
	// Applying is set by the first create. From then on, each plan is followed at once by its apply.
	Applying atomic.Bool
	// AdmissionPlanned means that this run has planned to change what admission lets through.
	AdmissionPlanned atomic.Bool
	// Handovers holds the objects that replacements have left to their creates.
	Handovers Handovers

	objects     sync.Map // kinds.Identity to *Object
	definitions sync.Map // schema.GroupVersionKind to Definition
}

// Object returns what the run knows about the object of a name.
func (r *Run) Object(ref kinds.Ref) *Object {
	entry, _ := r.objects.LoadOrStore(ref.Identity(), &Object{})
	return entry.(*Object) //nolint:forcetypeassert // Nothing else is stored.
}

// Peek is [Run.Object] for a name that the run may have nothing to do with. It stores nothing.
func (r *Run) Peek(identity kinds.Identity) *Object {
	entry, _ := r.objects.Load(identity)
	if known, found := entry.(*Object); found {
		return known
	}
	return &Object{}
}

// PlanChange records what the planned write or deletion of an object means for others.
func (r *Run) PlanChange(ref kinds.Ref) {
	if kinds.For(ref.GroupKind()).Admits {
		r.AdmissionPlanned.Store(true)
	}
}
