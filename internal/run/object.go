package run

import (
	"slices"
	"sync"
	"sync/atomic"
)

// An Object is what a run knows about one name in the cluster.
type Object struct {
	// Refreshed means that this run has read the object for a resource in state.
	// Terraform refreshes before its first plan, and not before the one during apply.
	Refreshed atomic.Bool
	// InState means that a resource in state manages the whole object, and is not just a patch.
	InState atomic.Bool
	// CreatePlanned holds from when the object's creation is planned until it is begun.
	CreatePlanned atomic.Bool
	// DeletePlanned means that this run has planned to delete the object.
	DeletePlanned atomic.Bool
	// Retained means that this run has planned to leave the object in place.
	Retained atomic.Bool
	// InDoubt means that a write has failed but may have taken effect. Later tries do not clear it.
	InDoubt atomic.Bool
	// WrittenUID is the uid of the object that this run has last written under the name.
	WrittenUID UID
	// KeptUID is the uid of the object that a destroy has left in place under deletion_policy = "keep".
	KeptUID UID
	// HandedUID is the uid of the object that the delete of a replacement has left to its create.
	HandedUID UID

	writing sync.Mutex
	writes  []Write
}

// A UID holds an object's uid, or none yet.
type UID struct{ value atomic.Value }

// Set stores a uid.
func (u *UID) Set(uid string) { u.value.Store(uid) }

// Is reports whether the stored uid is the given one.
func (u *UID) Is(uid string) bool { return u.value.Load() == uid }

// A Write records that this run has written an object, and as which field manager.
type Write struct {
	Manager string
	UID     string
	// Patch means that its resource owns only some fields of the object.
	Patch bool
}

// Lock holds back the run's other writes and deletions of the object, until the result is called.
func (o *Object) Lock() (unlock func()) {
	o.writing.Lock()
	return o.writing.Unlock
}

// Wrote reports whether this run has made a matching write. The caller holds the lock.
func (o *Object) Wrote(match func(Write) bool) bool { return slices.ContainsFunc(o.writes, match) }

// Record notes a write. The caller holds the lock.
func (o *Object) Record(write Write) {
	o.WrittenUID.Set(write.UID)
	o.writes = append(o.writes, write)
}
