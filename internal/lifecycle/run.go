package lifecycle

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A run is what the resources of one plan or one apply know of each other.
// Terraform starts the provider afresh for each of the two.
type run struct {
	objects     sync.Map // kinds.Identity to *history
	definitions sync.Map // schema.GroupKind to definition
	// applying is set by the first create. From then on, each plan is followed at once by its apply.
	applying atomic.Bool
}

// A history is what this run has done with one object.
type history struct {
	// refreshed holds once the object of a resource in state has been found.
	refreshed atomic.Bool
	// awaited holds from when the object's creation is planned until it is begun.
	awaited atomic.Bool

	// lastUID is that of the object that this run has last written under the name.
	lastUID atomic.Value
	// keptUID is that of the object that a destroy has left in place under deletion_policy = "keep".
	keptUID atomic.Value
	// inDoubt holds once a write may have taken effect although it failed, whatever later tries met.
	inDoubt atomic.Bool

	// writing orders the writes and deletions of the object, and guards writes.
	writing sync.Mutex
	writes  []write
}

type write struct {
	manager string
	uid     string
	whole   bool // not a patch
}

func (r *run) of(ref kinds.Ref) *history {
	entry, _ := r.objects.LoadOrStore(ref.Identity(), &history{})
	return entry.(*history) //nolint:forcetypeassert // Nothing else is stored.
}

// WillCreate reports whether this run has planned to create an object, and has not begun to.
func (e *Engine) WillCreate(ref kinds.Ref) bool { return e.run.of(ref).awaited.Load() }

// isFirstPlan tells the two plans of an update apart: only the first follows a
// refresh. Under -refresh=false both pass for the second, which promises more.
func (h *history) isFirstPlan() bool { return h.refreshed.Load() }

// isLeaving reports, to the plan of a create, whether another resource holds the
// object now. That one is then most likely being destroyed.
func (h *history) isLeaving() bool { return h.refreshed.Load() }

func (h *history) wrote(match func(write) bool) bool {
	return slices.ContainsFunc(h.writes, match)
}

// A definition is what this run is doing to a kind's CRD. Objects learn of it
// in time only if they depend on the CRD.
type definition struct {
	// pending holds while a write of it is only planned, so that the server's verdict on objects does not count.
	pending bool
	// changing adds that they are being planned for the first time, and may promise less.
	changing bool
	written  time.Time
}

// catchUp is how long the server may go on judging objects by their CRD's previous version.
const catchUp = 5 * time.Second

func (d definition) isFresh() bool { return time.Since(d.written) < catchUp }

func (r *run) definition(ref kinds.Ref) definition {
	entry, _ := r.definitions.Load(ref.GroupKind())
	found, _ := entry.(definition)
	return found
}

// define records what happens to the kinds that an object defines, if it is a CRD.
func (r *run) define(object tree.Object, state definition) {
	if defines := kinds.For(kinds.RefOf(object).GroupKind()).Defines; defines != nil {
		for _, kind := range defines(object) {
			r.definitions.Store(kind.GroupKind(), state)
		}
	}
}
