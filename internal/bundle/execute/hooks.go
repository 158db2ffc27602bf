package execute

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/report"
)

// runHooks runs the hooks of an event one at a time.
func (x *Executor) runHooks(ctx context.Context, stage operation.Stage) error {
	for i, op := range stage.Operations {
		err := x.each(ctx, stage.Operations[i:i+1], func(ctx context.Context, o *change.Object, op operation.Operation) error {
			if op.Action == policy.Delete {
				return x.removeOne(ctx, o, op)
			}
			x.progress(ctx, "running the %s hook %s", stage.Event, o.Ref)
			return explained(stage.Event, x.runHook(ctx, o, op))
		})
		switch {
		case err == nil:
		case ctx.Err() != nil:
			// The next run deletes what is left.
			return err
		default:
			return errors.Join(err, x.cleanUpAfter(ctx, op, stage.Operations[:i]))
		}
	}
	return nil
}

func (x *Executor) runHook(ctx context.Context, o *change.Object, op operation.Operation) error {
	done, err := x.steps.Execute(ctx, o.Run(), op.Step)
	if done.Effect != step.NoEffect {
		x.put(o, state.Record{ID: done.Ref.ImportID(), UID: kinds.UID(done.Live), Record: step.Record{Cluster: done.Record.Cluster}})
	}
	if err != nil {
		return err
	}
	ctx, cancel := limited(ctx, o.Limits.Create)
	defer cancel()
	return done.Settle(ctx)
}

// cleanUpAfter deletes a hook that has failed and those before it, the last one first, as far as their operations say so.
func (x *Executor) cleanUpAfter(ctx context.Context, failed operation.Operation, earlier []operation.Operation) error {
	going := batch.Where(earlier, func(op operation.Operation) bool { return op.GoesIfALaterFails })
	if failed.GoesIfItFails {
		going = append(going, failed)
	}
	for _, op := range slices.Backward(going) {
		op.Step = step.Step{Action: policy.Delete, Reason: "a hook of its event has failed"}
		if err := x.each(ctx, []operation.Operation{op}, x.removeOne); err != nil {
			return err
		}
	}
	return nil
}

func explained(event hook.Event, err error) error {
	if err == nil {
		return nil
	}
	var outlook string
	switch event {
	case hook.PreInstall, hook.PreUpgrade:
		outlook = "The bundle's objects were not written. The next apply runs all hooks of this event again first."
	case hook.PreDelete:
		outlook = `Nothing was deleted. The next destroy runs it again. To do without it, apply hooks = "skip" first.`
	case hook.PostDelete:
		outlook = `The next destroy runs it again. To do without it, remove the bundle from state.`
	default:
		outlook = "The next apply runs the hooks again, from the first."
	}
	return &report.Noted{Err: err, Note: fmt.Sprintf("This is a %s hook. %s", event, outlook)}
}

func (x *Executor) restore(ctx context.Context, stage operation.Stage) error {
	return x.each(ctx, stage.Operations, func(ctx context.Context, o *change.Object, op operation.Operation) error {
		_, err := x.steps.Execute(ctx, step.Object{Declared: o.Declared, Settings: o.Settings, IsHook: true, Succeeds: x.set.Stamp.NamesTheSame}, op.Step)
		return err
	})
}
