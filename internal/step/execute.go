package step

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/action"
	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// Execute takes a step, and returns without waiting for the object to be ready or gone. The outcome is
// never nil: after an error it says what may have happened all the same.
func (e *Engine) Execute(ctx context.Context, o Object, s Step) (*Outcome, error) {
	switch {
	case s.Action == action.None || s.Action == action.Leave && o.Held.Gone:
		return &Outcome{}, nil
	case s.Action == action.Delete || s.Action == action.Leave:
		return e.remove(ctx, o, s)
	case s.Action == action.Create || o.IsNew():
		return e.create(ctx, o, s)
	}
	return e.change(ctx, o, s)
}

func (e *Engine) remove(ctx context.Context, o Object, s Step) (*Outcome, error) {
	request := o.removal()
	if s.Action == action.Leave {
		request.Deletion = removal.Keep
	}
	lingering, err := e.gate.Begin(ctx, request)
	return &Outcome{lingering: lingering}, err
}

func (e *Engine) change(ctx context.Context, o Object, s Step) (*Outcome, error) {
	request, err := e.update(ctx, o)
	var result apply.Result
	if err == nil {
		result, err = e.applier.Update(ctx, request)
	}
	immutable, isImmutable := errors.AsType[*apply.ImmutableError](err)
	switch {
	case errors.Is(err, apply.ErrVanished) && s.Action == action.Replace:
		return e.create(ctx, o, Step{Action: action.Create})
	case isImmutable && s.Action == action.Replace:
		return e.replace(ctx, o, o.removal(), result.Before, immutable)
	}
	return e.updated(o, result, err), err
}

func (e *Engine) create(ctx context.Context, o Object, s Step) (*Outcome, error) {
	result, err := e.applier.Create(ctx, o.creation())
	outcome := e.created(o, result, err)
	immutable, isImmutable := errors.AsType[*apply.ImmutableError](err)
	if !isImmutable || !result.HandedOver {
		return outcome, err
	}
	found := o.holding(result.After)
	if err := o.checkReplacement(found.removal(), result.After, immutable); err != nil {
		return outcome, err
	}
	// A handover stands for the deletion that the plan has shown.
	if !o.inBundle() && s.Action != action.Replace && !e.Run.Steps(outcome.Ref.Identity()).HandedOver(found.Held.UID) {
		return outcome, apply.WithRemedy(err, "An earlier apply has left this object in place. It is in state again, and the next plan shows its replacement.")
	}
	replaced, err := e.replace(ctx, o, found.removal(), result.After, immutable)
	if replaced.IsNew {
		replaced.HandedOver, outcome = true, replaced
	}
	return outcome, err
}

// holding returns the object as if state had a live one that a create has found.
func (o Object) holding(live tree.Object) Object {
	o.Held = &Held{Settings: o.Settings, Ref: kinds.RefOf(live), UID: kinds.UID(live), Stamp: kinds.StampOf(live), Manifest: live}
	return o
}

// replace deletes an object that has refused its change, and creates it again.
func (e *Engine) replace(ctx context.Context, o Object, request removal.Request, live tree.Object, refusal *apply.ImmutableError) (*Outcome, error) {
	if err := o.checkReplacement(request, live, refusal); err != nil {
		return &Outcome{}, err
	}
	report.Progress(ctx, fmt.Sprintf("Replacing %s, since %s cannot change", request.Ref, refusal.Fields))
	if err := e.gate.Remove(ctx, request); err != nil {
		return &Outcome{}, err
	}
	result, err := e.applier.Create(ctx, o.creation())
	return e.created(o, result, err), err
}
