package execute

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/step"
)

// remove begins all deletions of a stage, and then waits for them.
func (x *Executor) remove(ctx context.Context, stage operation.Stage) error {
	x.progress(ctx, "deleting %s (%d)", stage.Title, len(stage.Operations))
	// A key can change while its object stays, as when a kind moves to another API group.
	staying := map[string]bool{}
	for _, o := range x.set.Declared {
		uid := x.tally.Get(o.Key).UID
		staying[uid] = uid != ""
	}
	var begun sync.Map
	err := x.each(ctx, stage.Operations, func(ctx context.Context, o *change.Object, op operation.Operation) error {
		if !o.IsHook && staying[o.Held.UID] {
			op.Action = policy.None
		}
		done, err := x.beginRemoval(ctx, o, op.Step)
		begun.Store(o, done)
		return err
	})
	if x.markKept(ctx, stage.Operations); err != nil {
		return err
	}
	return x.each(ctx, stage.Operations, func(ctx context.Context, o *change.Object, _ operation.Operation) error {
		done, _ := begun.Load(o)
		return x.untilGone(ctx, o, done.(*step.Outcome)) //nolint:forcetypeassert // Nothing else is stored.
	})
}

func (x *Executor) beginRemoval(ctx context.Context, o *change.Object, s step.Step) (*step.Outcome, error) {
	if !o.IsHook {
		return x.steps.Execute(ctx, o.Object, s)
	}
	if left := x.tally.Get(o.Key); left.ID != "" {
		return x.steps.Execute(ctx, x.set.Leftover(o, left), s)
	}
	return &step.Outcome{}, nil
}

func (x *Executor) untilGone(ctx context.Context, o *change.Object, done *step.Outcome) error {
	ctx, cancel := limited(ctx, o.Settings.Timeouts.Delete)
	defer cancel()
	if err := done.Settle(ctx); err != nil {
		return err
	}
	if left := x.tally.Get(o.Key); o.Item != nil {
		left.Gone = true
		x.put(o, left)
	} else {
		x.tally.Drop(o.Key)
	}
	return nil
}

// removeOne takes a deletion by itself.
func (x *Executor) removeOne(ctx context.Context, o *change.Object, op operation.Operation) error {
	done, err := x.beginRemoval(ctx, o, op.Step)
	if err != nil {
		return err
	}
	return x.untilGone(ctx, o, done)
}

// unblocking returns a context in which a request that waits for a leaving webhook has that deleted ahead of its stage.
func (x *Executor) unblocking(outer context.Context) context.Context {
	return apply.WhileWebhookIsDown(outer, func(failure error) {
		isNamed := func(name string) bool { return strings.Contains(failure.Error(), "webhook "+strconv.Quote(name)) }
		for _, stage := range x.list.Stages {
			// If this fails, the request goes on waiting and then says for what.
			_ = x.each(outer, batch.Where(stage.Operations, func(op operation.Operation) bool { return slices.ContainsFunc(op.Webhooks, isNamed) }), x.removeOne)
		}
	})
}
