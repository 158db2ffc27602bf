package run

import (
	"context"
	"slices"
	"sync"

	"terraform-provider-kubernetes/internal/kinds"
)

// A Handover is an object that the delete of a replacement has left in place,
// because its successor may be the same object, or may not come into being.
type Handover struct {
	Object kinds.Ref
	// Successor is the new name as far as the plan knew it. Unknown parts are empty.
	Successor kinds.Ref
	// Remove deletes the object after all.
	Remove func(context.Context) error
}

// Handovers matches creates to the objects that were left to them.
//
// Terraform tells a create nothing of the delete before it, and the instances of
// one for_each may all have had the same unknown name. So they are counted: once
// as many creates have made other objects as there are objects left, none of those is wanted.
type Handovers struct {
	mu     sync.Mutex
	groups []*handoverGroup
}

type handoverGroup struct {
	successor kinds.Ref
	open      []Handover
	// others counts the creates that have made another object.
	others int
}

// Add records a handover.
func (h *Handovers) Add(handover Handover) {
	h.mu.Lock()
	defer h.mu.Unlock()
	at := slices.IndexFunc(h.groups, func(g *handoverGroup) bool { return g.successor == handover.Successor })
	if at < 0 {
		at, h.groups = len(h.groups), append(h.groups, &handoverGroup{successor: handover.Successor})
	}
	h.groups[at].open = append(h.groups[at].open, handover)
}

// Claim closes the handover of an object that a create goes on with. It reports whether there was one.
func (h *Handovers) Claim(ref kinds.Ref) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, g := range h.groups {
		if at := slices.IndexFunc(g.open, func(o Handover) bool { return o.Object.Identity() == ref.Identity() }); at >= 0 {
			g.open = slices.Delete(g.open, at, at+1)
			return true
		}
	}
	return false
}

// Created counts a create that has made another object than any that was handed over.
func (h *Handovers) Created(ref kinds.Ref) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if g := h.groupFor(ref); g != nil {
		g.others++
	}
}

// Awaiting returns the objects that may have been left to the create of a name.
func (h *Handovers) Awaiting(ref kinds.Ref) []Handover {
	h.mu.Lock()
	defer h.mu.Unlock()
	if g := h.groupFor(ref); g != nil {
		return slices.Clone(g.open)
	}
	return nil
}

// AnyUnwanted reports whether [Handovers.TakeUnwanted] would return anything.
func (h *Handovers) AnyUnwanted() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.ContainsFunc(h.groups, (*handoverGroup).isUnwanted)
}

// TakeUnwanted closes and returns the handovers that no create is left to claim.
func (h *Handovers) TakeUnwanted() []Handover {
	h.mu.Lock()
	defer h.mu.Unlock()
	var unwanted []Handover
	for _, g := range h.groups {
		if g.isUnwanted() {
			unwanted = append(unwanted, g.open...)
			g.open, g.others = nil, g.others-len(g.open)
		}
	}
	return unwanted
}

func (g *handoverGroup) isUnwanted() bool { return len(g.open) > 0 && g.others >= len(g.open) }

// groupFor returns the group that still awaits a create and describes the name most closely, or nil.
func (h *Handovers) groupFor(ref kinds.Ref) *handoverGroup {
	var best *handoverGroup
	for _, g := range h.groups {
		if g.others < len(g.open) && fits(ref, g.successor) && (best == nil || fits(g.successor, best.successor)) {
			best = g
		}
	}
	return best
}

func fits(ref, pattern kinds.Ref) bool {
	agree := func(part, wanted string) bool { return wanted == "" || part == wanted }
	return agree(ref.APIVersion, pattern.APIVersion) && agree(ref.Kind, pattern.Kind) &&
		agree(ref.Namespace, pattern.Namespace) && agree(ref.Name, pattern.Name)
}
