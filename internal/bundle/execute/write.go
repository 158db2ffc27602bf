package execute

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// write writes all objects before it waits for any to be usable, as a CRD is once it is served.
func (x *Executor) write(ctx context.Context, stage operation.Stage) error {
	x.progress(ctx, "writing %s (%d)", stage.Title, len(stage.Operations))
	var objects []*change.Object
	for _, marks := range []bool{true, false} {
		operations := batch.Where(stage.Operations, func(op operation.Operation) bool { return op.Marks == marks })
		if err := x.each(ctx, operations, x.writeOne); err != nil {
			return err
		}
		for _, op := range operations {
			objects = append(objects, x.objects[op.Key])
		}
	}
	if ctx.Err() != nil {
		return fmt.Errorf("stopped while writing %s: %w. The next apply writes the rest", stage.Title, context.Cause(ctx))
	}
	return x.forUnfinished(ctx, objects, func(ctx context.Context, _ *change.Object, done *step.Outcome) error { return done.UntilUsable(ctx) })
}

func (x *Executor) writeOne(ctx context.Context, o *change.Object, op operation.Operation) error {
	if ctx.Err() != nil {
		return nil //nolint:nilerr // The objects that are never begun share one error.
	}
	object := o.Inheriting(func() bool { return x.list.Inherits })
	if op.AwaitsKind {
		object.Settings.Timeouts.Create = cmp.Or(object.Settings.Timeouts.Create, apply.StartUp)
	}
	if op.Marks {
		object.Declared = new(*object.Declared)
		object.Declared.Manifest = tree.Edited(o.Manifest(), []tree.Edit{{Path: kinds.UnfinishedPath, Value: x.list.Purpose.Mark()}})
	}
	done, err := x.steps.Execute(ctx, object, op.Step)
	if done.Effect != step.NoEffect {
		x.mu.Lock()
		x.outcomes[o] = done
		x.mu.Unlock()
		x.putOutcome(o, done)
	}
	if op.Advice != "" && cluster.Reason(err) == cluster.Refused {
		return &report.Noted{Err: err, Note: op.Advice}
	}
	return err
}

// putOutcome stores what a write has done so far.
func (x *Executor) putOutcome(o *change.Object, done *step.Outcome) {
	switch {
	case done.Effect == step.Written:
		x.put(o, state.Record{Record: done.Record, ID: done.Ref.ImportID(), UID: kinds.UID(done.Live), Generation: done.Generation})
	case done.IsNew:
		// The next refresh finds out by the stamp whether the object was written.
		x.put(o, state.Record{Record: step.Record{Behind: true, Cluster: done.Record.Cluster}, ID: done.Ref.ImportID()})
	}
}

// forUnfinished works on those of some objects that were written and have more to do, and stores what that changes.
func (x *Executor) forUnfinished(ctx context.Context, objects []*change.Object, work func(context.Context, *change.Object, *step.Outcome) error) error {
	return batch.ForEach(x.written(objects, func(done *step.Outcome) bool { return done.Record.WaitPending || done.Record.Behind }), func(o *change.Object) error {
		done, action := x.outcomes[o], policy.Update
		if done.IsNew {
			action = policy.Create
		}
		before := done.Record
		err := o.Within(ctx, action, func(ctx context.Context) error { return work(ctx, o, done) })
		if after := done.Record; after.WaitPending != before.WaitPending || after.Behind != before.Behind || after.Failed {
			x.putOutcome(o, done)
		}
		return err
	})
}

// written returns those of some objects whose write has succeeded and matches.
func (x *Executor) written(objects []*change.Object, match func(*step.Outcome) bool) []*change.Object {
	return batch.Where(objects, func(o *change.Object) bool {
		done := x.outcomes[o]
		return done != nil && done.Effect == step.Written && match(done)
	})
}

func (x *Executor) migrate(ctx context.Context, _ operation.Stage) error {
	return x.forUnfinished(ctx, x.written(x.set.Declared, func(done *step.Outcome) bool { return done.Record.Behind }),
		func(ctx context.Context, _ *change.Object, done *step.Outcome) error {
			return done.FinishMigration(ctx)
		})
}

// lastLookTime is how long a wait that has ended may take to see how all remaining objects are doing.
const lastLookTime = 10 * time.Second

const holdsBack = "What comes after its wave begins only once it is ready. If it cannot be ready before that, " +
	"give it a later wave, or an override with wait { ready = false }."

// await names all objects that are not ready. One that has failed for good ends the wait for the others.
func (x *Executor) await(ctx context.Context, _ operation.Stage) error {
	awaited := x.written(x.set.Declared, func(done *step.Outcome) bool { return done.Awaits() && done.Record.WaitPending })
	x.progress(ctx, "waiting for objects (%d)", len(awaited))
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	lastLook, stopLooking := context.WithCancel(report.Muted(context.WithoutCancel(ctx)))
	defer stopLooking()
	context.AfterFunc(waiting, func() { time.AfterFunc(lastLookTime, stopLooking) })
	return x.forUnfinished(waiting, awaited, func(ctx context.Context, o *change.Object, done *step.Outcome) error {
		if ctx.Err() != nil {
			// The wait has ended before this object's turn came, but it may have become ready meanwhile.
			done.Look(lastLook)
		}
		timeout := o.Limits.Update
		if done.IsNew && !done.Joined {
			timeout = o.Limits.Create
		}
		ctx, cancel := limited(ctx, timeout)
		defer cancel()
		err := done.Await(ctx)
		if err == nil {
			return nil
		}
		if stop(); o.HoldsBack && !done.Record.Failed {
			return &report.Noted{Err: err, Note: holdsBack}
		}
		return err
	})
}
