package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// Execute takes a step, and returns without waiting for the object to be ready or gone. It may refuse the
// step, and never takes another. The outcome is never nil: after an error it says what may have happened
// all the same.
func (e *Engine) Execute(ctx context.Context, o Object, s Step) (*Outcome, error) {
	e.Run.Applying.Store(true)
	x := executor{engine: e, Object: o}
	switch s.Action {
	case policy.None:
		return &Outcome{}, nil
	case policy.Leave:
		report.Progress(ctx, fmt.Sprintf("Leaving %s, because %s", o.Held.Ref, s.Reason))
		x.leave(ctx)
		return &Outcome{}, nil
	case policy.Delete:
		report.Progress(ctx, fmt.Sprintf("Deleting %s, because %s", o.Held.Ref, s.Reason))
		return x.remove(ctx)
	}
	// A write learns its cluster first, so that no failure comes between the write and its record.
	id, _, err := e.clusterID(ctx)
	if err != nil {
		return &Outcome{}, err
	}
	outcome, err := x.write(ctx, s)
	outcome.Record.Cluster = cmp.Or(outcome.Record.Cluster, id)
	return outcome, err
}

// An executor takes the step of one object.
type executor struct {
	Object
	engine *Engine
}

func (x executor) write(ctx context.Context, s Step) (*Outcome, error) {
	switch {
	case s.Rerun && s.Action == policy.Replace:
		return x.rerun(ctx)
	case s.Action == policy.Create || x.IsNew():
		return x.create(ctx, s)
	}
	return x.change(ctx, s)
}

func (x executor) leave(ctx context.Context) {
	if x.Held.Gone {
		// The create of a replacement is told nothing else of this object.
		x.engine.Record(x.Held.Ref, x.Object, policy.Undecided)
		return
	}
	request := x.removal()
	x.engine.gate.Leave(request)
	// A bundle ends its own stamps. Without a uid, the object could be anyone's.
	if !x.Held.ByStamp && x.Held.UID != "" {
		x.engine.gate.MarkKept(ctx, request)
	}
}

func (x executor) remove(ctx context.Context) (*Outcome, error) {
	request, err := x.engine.removal(ctx, x.Object)
	if err != nil {
		return &Outcome{}, err
	}
	// A destroy has no second plan, from which a resource that declares the object would learn of this.
	x.engine.Record(request.Ref, x.Object, policy.Delete)
	lingering, err := x.engine.gate.Begin(ctx, request)
	return &Outcome{lingering: lingering}, err
}

func (x executor) change(ctx context.Context, s Step) (*Outcome, error) {
	request, err := x.engine.update(ctx, x.Object)
	var result apply.Result
	if err == nil {
		result, err = x.engine.applier.Update(ctx, request)
	}
	immutable, isImmutable := errors.AsType[*apply.ImmutableError](err)
	switch {
	case errors.Is(err, apply.ErrVanished) && s.Action == policy.Replace:
		return x.create(ctx, Step{Action: policy.Create})
	case !isImmutable || s.Action != policy.Replace:
		return x.updated(result, err), err
	case x.obstacleToReplacing(result.Before) != "":
		return &Outcome{}, apply.WithRemedy(immutable, x.obstacleToReplacing(result.Before))
	}
	return x.replace(ctx)
}

func (x executor) create(ctx context.Context, s Step) (*Outcome, error) {
	result, err := x.engine.applier.Create(ctx, x.creation(s))
	outcome := x.created(result, err)
	if _, isImmutable := errors.AsType[*apply.ImmutableError](err); !isImmutable || !result.HandedOver {
		return outcome, err
	}
	found := executor{engine: x.engine, Object: x.holding(result.After)}
	if obstacle := found.obstacleToReplacing(result.After); obstacle != "" {
		return outcome, apply.WithRemedy(err, obstacle)
	}
	// The plan has shown the deletion of an object that is given up.
	if s.Action != policy.Replace && !x.engine.isGivenUp(result.After, x.Settings.Policy.Manager) {
		return outcome, apply.WithRemedy(err, twoApplies)
	}
	replaced, err := found.replace(ctx)
	if replaced.IsNew {
		replaced.HandedOver, outcome = true, replaced
	}
	return outcome, err
}

func (x executor) creation(s Step) apply.Request {
	e, request := x.engine, x.engine.creation(x.Object)
	request.MustExist = s.Action == policy.Update && x.Settings.Policy.Ownership == intent.Create
	request.LikelyAbsent = request.LikelyAbsent && s.Action == policy.Create
	// Going on with an object that is about to be deleted spares the wait for that.
	request.Resumes = func(live tree.Object) bool {
		return e.resumes(x.Object, live) || e.isGivenUp(live, x.Settings.Policy.Manager)
	}
	if s.Action == policy.Create || x.IsHook {
		// The plan may not have seen the object that this meets.
		request.Vet = func(ctx context.Context, w *apply.Writer, live tree.Object) error {
			return e.previewer.Assess(ctx, w, live, x.Settings.AllowsLoss)
		}
	}
	return request
}

// rerun replaces an object whatever it would say to an update.
func (x executor) rerun(ctx context.Context) (*Outcome, error) {
	_, live, err := x.engine.Cluster.Find(ctx, kinds.RefOf(x.Declared.Manifest))
	switch {
	case err != nil:
		return &Outcome{}, err
	case live != nil && (x.engine.resumes(x.Object, live) || x.IsHook && x.Settings.Policy.Ownership == intent.Adopt):
		return executor{engine: x.engine, Object: x.holding(live)}.replace(ctx)
	}
	return x.create(ctx, Step{Action: policy.Create})
}

// replace deletes an object, and creates it again.
func (x executor) replace(ctx context.Context) (*Outcome, error) {
	report.Progress(ctx, fmt.Sprintf("Replacing %s", x.Held.Ref))
	request, err := x.engine.removal(ctx, x.Object)
	if err == nil {
		err = x.engine.gate.Remove(ctx, request)
	}
	if err != nil {
		return &Outcome{}, err
	}
	result, err := x.engine.applier.Create(ctx, x.engine.creation(x.Object))
	return x.created(result, err), err
}
