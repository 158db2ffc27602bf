package lifecycle

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kinds"
)

// A run is what the resources of one plan or one apply know of each other.
// Terraform starts the provider afresh for each of the two.
type run struct {
	objects     sync.Map // kinds.Identity to *history
	definitions sync.Map // schema.GroupKind to *time.Time: when its CRD was written, or nil while that is only planned
}

// A history is what this run has done with one object.
type history struct {
	// refreshed also tells the two plans of a change apart: only the first follows a refresh.
	refreshed atomic.Bool
	// awaited holds from when the object's creation is planned until it is begun.
	awaited atomic.Bool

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

func (h *history) wrote(match func(write) bool) bool {
	return slices.ContainsFunc(h.writes, match)
}

// catchUp is how long the server may go on judging objects by their CRD's previous version.
const catchUp = 5 * time.Second

func (r *run) planDefinition(kind schema.GroupKind) { r.definitions.Store(kind, (*time.Time)(nil)) }

func (r *run) writeDefinition(kind schema.GroupKind) { r.definitions.Store(kind, new(time.Now())) }

// definition reports whether a change to a kind's CRD is planned, and whether one was just written.
func (r *run) definition(kind schema.GroupKind) (planned, fresh bool) {
	entry, found := r.definitions.Load(kind)
	written, _ := entry.(*time.Time)
	return found && written == nil, written != nil && time.Since(*written) < catchUp
}
