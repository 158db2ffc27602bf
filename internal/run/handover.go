package run

import (
	"context"
	"slices"
	"sync"

	"terraform-provider-kubernetes/internal/kinds"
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
	mu sync.Mutex
	// planned and created hold manifests.
	planned, created []tree.Object
	groups           []*handoverGroup
}

// A handoverGroup has the handovers whose successors share a pattern.
type handoverGroup struct {
	pattern Pattern
	open    []Handover
	// added counts its handovers, alike the creates that the plan had, and created those that have been made.
	added, alike, created int
}

// Plan records a planned create. Its manifest is nil if it is unknown.
func (h *Handovers) Plan(manifest tree.Object) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.planned = append(h.planned, manifest)
}

// Alike counts the creates that have been planned so far and match a pattern.
func (h *Handovers) Alike(pattern Pattern) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return countMatches(pattern, h.planned)
}

// Add records a handover.
func (h *Handovers) Add(handover Handover) {
	h.mu.Lock()
	defer h.mu.Unlock()
	pattern := handover.Successor.Pattern
	at := slices.IndexFunc(h.groups, func(g *handoverGroup) bool { return g.pattern.Digest == pattern.Digest })
	if at < 0 {
		at, h.groups = len(h.groups), append(h.groups, &handoverGroup{pattern: pattern, created: countMatches(pattern, h.created)})
	}
	g := h.groups[at]
	g.open, g.added, g.alike = append(g.open, handover), g.added+1, max(g.alike, handover.Successor.Alike)
}

// Created records a create. If the create has taken over an object that was handed over, that handover
// is closed.
func (h *Handovers) Created(ref kinds.Ref, manifest tree.Object) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.created = append(h.created, manifest)
	for _, g := range h.groups {
		g.open = slices.DeleteFunc(g.open, func(o Handover) bool { return o.Object.Identity() == ref.Identity() })
		if g.pattern.Matches(manifest) {
			g.created++
		}
	}
}

// Awaiting returns the objects that may have been left to the create of a manifest.
func (h *Handovers) Awaiting(manifest tree.Object) (awaiting []Handover) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, g := range h.groups {
		if g.pattern.Matches(manifest) {
			awaiting = append(awaiting, g.open...)
		}
	}
	return awaiting
}

// AnyUnwanted reports whether [Handovers.TakeUnwanted] would return anything.
func (h *Handovers) AnyUnwanted() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.ContainsFunc(h.groups, (*handoverGroup).isUnwanted)
}

// TakeUnwanted closes and returns the handovers that no create is left to claim.
func (h *Handovers) TakeUnwanted() (unwanted []Handover) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, g := range h.groups {
		if g.isUnwanted() {
			unwanted, g.open = append(unwanted, g.open...), nil
		}
	}
	return unwanted
}

func (g *handoverGroup) isUnwanted() bool {
	return len(g.open) > 0 && g.created >= max(g.added, g.alike)
}

func countMatches(pattern Pattern, manifests []tree.Object) (count int) {
	for _, manifest := range manifests {
		if pattern.Matches(manifest) {
			count++
		}
	}
	return count
}
