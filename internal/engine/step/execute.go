package step

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// Execute takes a step, and returns without waiting for the object to be ready or gone. The outcome is
// never nil: after an error it says what may have happened all the same.
func (e *Engine) Execute(ctx context.Context, o Object, s Step) (*Outcome, error) {
	e.Run.Applying.Store(true)
	switch {
	case s.Action == policy.None || s.Action == policy.Leave && o.Held.Gone:
		return &Outcome{}, nil
	case s.Action == policy.Delete || s.Action == policy.Leave:
		return e.remove(ctx, o, s)
	}
	// A write learns its cluster first, so that no failure comes between the write and its record.
	id, _, err := e.clusterID(ctx)
	if err != nil {
		return &Outcome{}, err
	}
	outcome, err := e.write(ctx, o, s)
	if outcome.Record.Cluster == "" {
		outcome.Record.Cluster = id
	}
	return outcome, err
}

func (e *Engine) write(ctx context.Context, o Object, s Step) (*Outcome, error) {
	switch {
	case s.Rerun && s.Action == policy.Replace:
		return e.rerun(ctx, o)
	case s.Action == policy.Create || o.IsNew():
		return e.create(ctx, o, s)
	}
	return e.change(ctx, o, s)
}

func (e *Engine) remove(ctx context.Context, o Object, s Step) (*Outcome, error) {
	// What is kept inside a container may have come to light only now.
	if s.Action == policy.Leave || !o.Held.Settings.Keeps() && e.spares(ctx, o) {
		o.Settings.Deletion = removal.Keep
	}
	request, err := e.removal(ctx, o)
	if err != nil {
		return &Outcome{}, err
	}
	if request.Deletes() && isPromised(request.UID) {
		if _, err = e.gate.Release(ctx, request, note.Wanted.About(request.UID).Exists()); err == nil {
			forgetPromise(request.UID)
		}
		return &Outcome{}, err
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
	case errors.Is(err, apply.ErrVanished) && s.Action == policy.Replace:
		return e.create(ctx, o, Step{Action: policy.Create})
	case !isImmutable || s.Action != policy.Replace:
		return e.updated(o, result, err), err
	case o.obstacleToReplacing(result.Before) != "":
		return &Outcome{}, apply.WithRemedy(immutable, o.obstacleToReplacing(result.Before))
	}
	return e.replace(ctx, o)
}

func (e *Engine) create(ctx context.Context, o Object, s Step) (*Outcome, error) {
	request := e.creation(o)
	request.MustExist = s.Action == policy.Update && o.Settings.Policy.Ownership == intent.Create
	if s.Action == policy.Create || o.IsHook {
		// The plan may not have seen the object that this meets.
		request.Vet = func(ctx context.Context, w *apply.Writer, live tree.Object) error {
			return e.previewer.Assess(ctx, w, live, o.Settings.DataLoss)
		}
	}
	request.LikelyAbsent = request.LikelyAbsent && s.Action == policy.Create
	result, err := e.applier.Create(ctx, request)
	outcome := e.created(o, result, err)
	if _, isImmutable := errors.AsType[*apply.ImmutableError](err); !isImmutable || !result.HandedOver {
		return outcome, err
	}
	found := o.holding(result.After)
	if obstacle := found.obstacleToReplacing(result.After); obstacle != "" {
		return outcome, apply.WithRemedy(err, obstacle)
	}
	// A handover stands for a deletion that the plan has shown.
	if s.Action != policy.Replace && !e.isGivenUp(result.After, o.Settings.Policy.Manager) {
		return outcome, apply.WithRemedy(err, twoApplies)
	}
	replaced, err := e.replace(ctx, found)
	if replaced.IsNew {
		replaced.HandedOver, outcome = true, replaced
	}
	return outcome, err
}

// rerun replaces an object whatever it would say to an update.
func (e *Engine) rerun(ctx context.Context, o Object) (*Outcome, error) {
	_, live, err := e.Cluster.Find(ctx, kinds.RefOf(o.Declared.Manifest))
	switch {
	case err != nil:
		return &Outcome{}, err
	case live != nil && (e.resumes(o, live) || o.IsHook && o.Settings.Policy.Ownership == intent.Adopt):
		return e.replace(ctx, o.holding(live))
	}
	return e.create(ctx, o, Step{Action: policy.Create})
}

// replace deletes an object, and creates it again.
func (e *Engine) replace(ctx context.Context, o Object) (*Outcome, error) {
	report.Progress(ctx, fmt.Sprintf("Replacing %s", o.Held.Ref))
	request, err := e.removal(ctx, o)
	if err == nil {
		err = e.gate.Remove(ctx, request)
	}
	if err != nil {
		return &Outcome{}, err
	}
	result, err := e.applier.Create(ctx, e.creation(o))
	return e.created(o, result, err), err
}
