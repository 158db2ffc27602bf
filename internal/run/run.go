// Package run holds what the resources of one plan, or of one apply, know of
// each other. Terraform starts the provider afresh for each of the two, so
// nothing here passes from a plan to its apply.
package run

import (
	"sync"
	"sync/atomic"

	"terraform-provider-kubernetes/internal/kinds"
)

// A Run is safe for concurrent use, and its zero value has seen nothing yet.
type Run struct {
	// Applying is set by the first create. From then on, each plan is followed at once by its apply.
	Applying atomic.Bool

	objects     sync.Map // kinds.Identity to *Object
	definitions sync.Map // schema.GroupVersionKind to Definition
}

// Object returns what the run knows about the object of a name.
func (r *Run) Object(ref kinds.Ref) *Object {
	entry, _ := r.objects.LoadOrStore(ref.Identity(), &Object{})
	return entry.(*Object) //nolint:forcetypeassert // Nothing else is stored.
}
