package run

import (
	"slices"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Step is what one resource will do to an object, or has done.
type Step struct {
	Action policy.Action
	// Manager is the resource's field manager. Patch means that it owns only some fields of the object.
	Manager string
	Patch   bool
	// Manifest is what a planned write sends.
	Manifest tree.Object
	// UID is that of the object in the resource's state, or after the step once that is Done.
	UID  string
	Done bool
	// MakesWay means that a deletion is half of a replacement, whose create may have the same name.
	MakesWay bool
	// Contents is what a deletion takes along. TakesKept means that it may take kept objects too.
	Contents  kinds.Contents
	TakesKept bool
	// Stamp is that of the resource's instance. Holds, unless nil, reports whether a live object is the one that it would delete.
	Stamp kinds.Stamp
	Holds func(live tree.Object) bool
	// HandedOver means that the object was left for a create to go on with, in place of its deletion.
	HandedOver bool
}

// GivesUp reports whether the step is a planned deletion after which its resource wants no object of that name.
func (s Step) GivesUp() bool { return s.Action == policy.Delete && !s.Patch && !s.MakesWay }

// Steps are those of all resources for one object, the earliest first.
type Steps []Step

// Has reports whether any step matches.
func (s Steps) Has(match func(Step) bool) bool { return slices.ContainsFunc(s, match) }

// Plans reports whether a resource that owns the whole object has one of these actions for it.
func (s Steps) Plans(actions ...policy.Action) bool {
	return s.Has(func(step Step) bool { return !step.Patch && slices.Contains(actions, step.Action) })
}

// Deletes reports whether a resource deletes a live object. One that has lost it to another leaves it alone.
func (s Steps) Deletes(live tree.Object) bool {
	return s.Has(func(step Step) bool {
		return !step.Patch && step.Action == policy.Delete && (step.Holds == nil || step.Holds(live))
	})
}

// Declared reports whether a resource goes on holding the whole object.
func (s Steps) Declared() bool {
	return s.Has(func(step Step) bool { return !step.Patch && step.Action.Declares() })
}

// Kept reports whether the object stays in the cluster although no resource holds it any longer.
func (s Steps) Kept() bool { return s.Plans(policy.Leave) && !s.Declared() }

// Deleted reports whether the object is deleted, and no other resource declares it.
func (s Steps) Deleted() bool {
	_, _, moves := s.Move()
	return s.Plans(policy.Delete) && !moves
}

// Move returns the steps of a resource that gives the object up, and of another that declares it.
func (s Steps) Move() (giver, taker Step, found bool) {
	gives, takes := slices.IndexFunc(s, Step.GivesUp), slices.IndexFunc(s, func(step Step) bool { return !step.Patch && step.Action.Declares() })
	if gives < 0 || takes < 0 {
		return Step{}, Step{}, false
	}
	return s[gives], s[takes], true
}

// Wrote reports whether a write that matches is done.
func (s Steps) Wrote(match func(Step) bool) bool {
	return s.Has(func(step Step) bool { return step.Done && step.Action.Writes() && match(step) })
}

// Left reports whether a resource has let go of the object with a uid, and left it in the cluster.
func (s Steps) Left(uid string) bool {
	return s.Has(func(step Step) bool {
		return step.Done && step.Action == policy.Leave && !step.Patch && step.UID == uid
	})
}

// HandedOver reports whether the object with a uid was left in place of its deletion.
func (s Steps) HandedOver(uid string) bool {
	return s.Has(func(step Step) bool { return step.HandedOver && step.UID == uid })
}

// Rewrite returns the manifest that a planned write of the whole object sends, or nil.
func (s Steps) Rewrite() tree.Object {
	for _, step := range s {
		if step.Action.Writes() && !step.Patch && !step.Done {
			return step.Manifest
		}
	}
	return nil
}
