package step

import (
	"context"

	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// An object is handed over in place of its deletion in two cases: the create of a replacement may
// turn out to want it, or another resource of the run declares it.

// HandOver takes the place of a deletion that a create follows. The object stays, until that create
// has turned out not to want it.
func (e *Engine) HandOver(ctx context.Context, o Object, successor run.Successor) error {
	e.Run.Applying.Store(true)
	request, err := e.removal(ctx, o)
	if err != nil {
		return err
	}
	return e.gate.HandOver(ctx, request, successor)
}

// AfterCreate deletes what was handed over to a create and has proved unwanted. If the create has
// failed, it names what is left over.
func (e *Engine) AfterCreate(ctx context.Context, manifest tree.Object, outcome *Outcome) {
	if outcome == nil || outcome.Effect != Written && !outcome.HandedOver {
		e.gate.AfterFailedCreate(ctx, manifest)
		return
	}
	e.Run.Handovers.Created(outcome.Ref, manifest)
	e.gate.AfterCreate(ctx, outcome.Ref)
}

// matchHandover looks for a resource that gives an object up and another that declares it. Terraform
// plans the two in either order, so each calls this once its step is recorded, and the later one finds the pair.
func (e *Engine) matchHandover(ctx context.Context, ref kinds.Ref) {
	giver, taker, found := e.Run.Steps(ref.Identity()).Handover()
	if !found || e.Run.Applying.Load() {
		return
	}
	detail := "One resource of this plan gives it up and another declares it, so it is handed over and keeps its uid. The apply learns of that " +
		"from a note in .terraform. If you apply this plan without that folder, the object may be deleted first."
	switch {
	case giver.Manager != taker.Manager:
		detail = "One resource of this plan gives it up and another declares it under another field manager, so it may be deleted first. " +
			"To keep it, use a moved block, or a removed block and an adoption."
	case taker.UID == giver.UID:
		note.Held.About(giver.UID).Leave()
	default:
		note.Wanted.About(giver.UID).Leave()
	}
	report.Warn(ctx, report.Warning{Summary: ref.String() + " moves to another resource", Detail: detail})
}

// IsHandedOver reports whether another resource takes over an object that leaves.
func (e *Engine) IsHandedOver(o Object) bool {
	return isPromised(o.Held.UID) || e.Run.Steps(o.Held.Ref.Identity()).Declared()
}

func isPromised(uid string) bool {
	return note.Wanted.About(uid).Exists() || note.Held.About(uid).Exists()
}

func forgetPromise(uid string) {
	note.Wanted.About(uid).Remove()
	note.Held.About(uid).Remove()
}

// isGivenUp reports whether a resource of this run leaves a live object to whoever declares it.
func (e *Engine) isGivenUp(live tree.Object, manager string) bool {
	uid, steps := kinds.UID(live), e.Run.Steps(kinds.RefOf(live).Identity())
	return steps.HandedOver(uid) || note.Wanted.About(uid).Exists() ||
		steps.Has(func(step run.Step) bool { return step.GivesUp() && step.UID == uid && step.Manager == manager })
}

// awaitGiver waits for the plan of the resource that holds an object, in case that is part of this run.
// It reports whether that resource gives the object up.
func (e *Engine) awaitGiver(ctx context.Context, live tree.Object, manager string) bool {
	if !e.Run.Applying.Load() {
		e.Run.Await(ctx, func() bool { return e.Run.Steps(kinds.RefOf(live).Identity()).Plans(policy.Delete, policy.Leave) })
	}
	return e.isGivenUp(live, manager)
}
