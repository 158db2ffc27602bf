// Package run holds what the resources of one plan, or of one apply, know of
// each other: the steps that they have planned and taken. Terraform starts the
// provider afresh for each of the two, so nothing here passes from a plan to its apply.
package run

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/kube/kinds"
)

// A Run is safe for concurrent use, and its zero value has seen nothing yet.
type Run struct {
	// Applying is set by the first step that is taken. From then on, each plan is followed at once by its apply.
	Applying atomic.Bool
	// Handovers holds the objects that replacements have left to their creates.
	Handovers Handovers

	mu    sync.Mutex
	steps map[kinds.Identity]Steps
	// admitting has the objects whose planned change may alter what admission lets through.
	admitting []kinds.Identity
	// deleted has the containers that are given up.
	deleted  []Container
	activity activity

	locks       sync.Map // kinds.Identity to *sync.Mutex
	definitions sync.Map // schema.GroupVersionKind to Definition
}

// Record adds a step that a resource has planned or taken.
func (r *Run) Record(ref kinds.Ref, step Step) {
	identity := ref.Identity()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.steps == nil {
		r.steps = map[kinds.Identity]Steps{}
	}
	if !step.Action.Declares() || !r.steps[identity].Declared() {
		r.activity.news = time.Now()
	}
	r.steps[identity] = append(r.steps[identity], step)
	if (step.Action.Writes() || step.Action == policy.Delete) && kinds.For(identity.GroupKind).Admits {
		r.admitting = append(r.admitting, identity)
	}
	if step.GivesUp() && step.Contents != (kinds.Contents{}) {
		r.deleted = append(r.deleted, Container{Ref: ref, Step: step})
	}
	r.activity.wake()
}

// Steps returns the steps for one object so far.
func (r *Run) Steps(identity kinds.Identity) Steps {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.steps[identity])
}

// WillCreate reports whether this is a plan that has a create for an object.
func (r *Run) WillCreate(ref kinds.Ref) bool {
	return !r.Applying.Load() && r.Steps(ref.Identity()).Has(func(step Step) bool { return step.Action == policy.Create })
}

// ChangesAdmission reports whether a step for another object may alter what admission says of this one.
func (r *Run) ChangesAdmission(ref kinds.Ref) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.admitting, func(other kinds.Identity) bool { return other != ref.Identity() })
}

// Lock holds back the run's other writes and deletions of an object, until the result is called.
func (r *Run) Lock(ref kinds.Ref) (unlock func()) {
	entry, _ := r.locks.LoadOrStore(ref.Identity(), &sync.Mutex{})
	lock, _ := entry.(*sync.Mutex)
	lock.Lock()
	return lock.Unlock
}
