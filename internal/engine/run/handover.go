package run

import (
	"cmp"
	"context"
	"sync"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Handover is an object that the delete of a replacement has left in place, because the create that
// follows may turn out to have the same name, or may fail.
type Handover struct {
	Object    kinds.Ref
	Successor Successor
	// Remove deletes the object after all.
	Remove func(context.Context) error
}

// A Successor describes the create that follows a delete, as far as the plan knew it.
type Successor struct {
	Pattern Pattern `json:"pattern"`
	// Alike counts the planned creates that match the pattern, this one included.
	Alike int `json:"alike,omitempty"`
}

// Handovers decides when an object that was handed over can be deleted, because no create is left that
// could take it over.
//
// Terraform tells a create nothing of the delete before it. Several creates may
// look like the successor: the instances of one for_each, or a new resource with
// the same manifest under another name. So the plan counts them, and an object
// is unwanted only when that many have been made and none has claimed it.
type Handovers struct {
	mu               sync.Mutex
	planned, created census
	// counted has, by shape, the patterns whose creates a plan has counted for good, each by its digest.
	counted map[string]map[string]Pattern
	// groups has the handovers by the digest of their successors' pattern, and open by their objects.
	groups map[string]*handoverGroup
	open   map[kinds.Identity]Handover
}

// A handoverGroup counts the handovers whose successors share a pattern, and the creates that the plan had of it.
type handoverGroup struct{ added, alike int }

// Plan records a planned create. Its manifest is nil if it is unknown. It reports whether the create comes
// too late for the count of a pattern that it matches, so that it could be mistaken for a successor.
func (h *Handovers) Plan(manifest tree.Object) (isLate bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.planned.add(manifest)
	if manifest == nil {
		return false
	}
	for _, patterns := range h.counted {
		// Any pattern of a shape gives the same digest.
		for _, pattern := range patterns {
			_, matches := patterns[pattern.digest(manifest)]
			isLate = isLate || matches
			break
		}
	}
	return isLate
}

// Alike counts the creates that have been planned so far and match a pattern. If the count isFinal,
// [Handovers.Plan] reports any that comes later.
func (h *Handovers) Alike(pattern Pattern, isFinal bool) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !isFinal {
		return h.planned.count(pattern)
	}
	if h.counted == nil {
		h.counted = map[string]map[string]Pattern{}
	}
	if h.counted[pattern.shape()] == nil {
		h.counted[pattern.shape()] = map[string]Pattern{}
	}
	h.counted[pattern.shape()][pattern.Digest] = pattern
	return h.planned.count(pattern)
}

// Add records a handover.
func (h *Handovers) Add(handover Handover) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.open == nil {
		h.groups, h.open = map[string]*handoverGroup{}, map[kinds.Identity]Handover{}
	}
	digest := handover.Successor.Pattern.Digest
	g := cmp.Or(h.groups[digest], &handoverGroup{})
	g.added, g.alike = g.added+1, max(g.alike, handover.Successor.Alike)
	h.groups[digest], h.open[handover.Object.Identity()] = g, handover
}

// Created records a create. If the create has taken over an object that was handed over, that handover
// is closed.
func (h *Handovers) Created(ref kinds.Ref, manifest tree.Object) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.created.add(manifest)
	delete(h.open, ref.Identity())
}

// Awaiting returns the objects that may have been left to the create of a manifest.
func (h *Handovers) Awaiting(manifest tree.Object) []Handover {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.where(func(pattern Pattern) bool { return pattern.Matches(manifest) })
}

// AnyUnwanted reports whether [Handovers.TakeUnwanted] would return anything.
func (h *Handovers) AnyUnwanted() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.where(h.isComplete)) > 0
}

// TakeUnwanted closes and returns the handovers that no create is left to claim.
func (h *Handovers) TakeUnwanted() []Handover {
	h.mu.Lock()
	defer h.mu.Unlock()
	unwanted := h.where(h.isComplete)
	for _, handover := range unwanted {
		delete(h.open, handover.Object.Identity())
	}
	return unwanted
}

// isComplete reports whether all creates of a pattern are made: those that the first plan has counted,
// and those that the apply has begun.
func (h *Handovers) isComplete(pattern Pattern) bool {
	g := h.groups[pattern.Digest]
	return h.created.count(pattern) >= max(g.added, g.alike, h.planned.count(pattern))
}

func (h *Handovers) where(match func(Pattern) bool) (found []Handover) {
	verdicts := map[string]bool{}
	for _, handover := range h.open {
		pattern := handover.Successor.Pattern
		if _, isJudged := verdicts[pattern.Digest]; !isJudged {
			verdicts[pattern.Digest] = match(pattern)
		}
		if verdicts[pattern.Digest] {
			found = append(found, handover)
		}
	}
	return found
}
