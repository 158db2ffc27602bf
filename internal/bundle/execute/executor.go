// Package execute carries out a bundle's list of operations. It may refuse an operation, and never
// chooses one. It does the same for a create, an update and a destroy.
package execute

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/bundle/view"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// An Executor carries out one list.
type Executor struct {
	steps *step.Engine
	set   *change.Set
	list  *operation.List
	// objects has those of the set by key.
	objects map[string]*change.Object
	// tally is right at every moment: it lists all that may have been written.
	tally *state.Tally

	mu sync.Mutex
	// outcomes has what the writes of lasting objects have done.
	outcomes map[*change.Object]*step.Outcome
}

// New begins with the state that holds if nothing is done.
func New(steps *step.Engine, set *change.Set, list *operation.List) *Executor {
	x := &Executor{steps: steps, set: set, list: list, objects: map[string]*change.Object{}, tally: set.NewTally(), outcomes: map[*change.Object]*step.Outcome{}}
	for _, o := range set.All() {
		switch x.objects[o.Key] = o; {
		case o.IsHook && o.Item != nil:
			x.put(o, set.LastRun(o))
		case slices.Contains(list.Foreign, o.Key):
			x.put(o, state.Record{ID: o.Ref.ImportID(), Foreign: true})
		case o.Stored == nil:
		case o.Item != nil && !o.Due:
			x.put(o, o.Stored.Record)
		case set.IsDestroy:
			// It returns no state, and so needs no entries.
			x.tally.Put(o.Key, o.Stored.Record, "")
		default:
			behind := o.Stored.Record
			behind.Behind, behind.Restarts = true, o.Restarts
			x.tally.Put(o.Stored.Key, behind, view.WithNote(o.Stored.Entry, behind.Pending(o.Settings.Policy)))
		}
	}
	return x
}

// Run takes the stages in order, until one fails.
func (x *Executor) Run(ctx context.Context) error {
	tasks := map[operation.Task]func(context.Context, operation.Stage) error{
		operation.Write: x.write, operation.Await: x.await, operation.Migrate: x.migrate,
		operation.Remove: x.remove, operation.RunHooks: x.runHooks, operation.Restore: x.restore,
		operation.MakeNamespace: x.makeNamespace,
		operation.Unmark:        x.unmarkEarly,
	}
	ctx = x.unblocking(ctx)
	for _, stage := range x.list.Stages {
		if err := tasks[stage.Task](ctx, stage); err != nil {
			return err
		}
	}
	return nil
}

// each takes some operations side by side, each within the scope of its object.
func (x *Executor) each(ctx context.Context, operations []operation.Operation, do func(context.Context, *change.Object, operation.Operation) error) error {
	return batch.ForEach(operations, func(op operation.Operation) error {
		o := x.objects[op.Key]
		if o == nil {
			return fmt.Errorf("the plan has an operation for %s, which the bundle does not have. Plan again", op.Key)
		}
		action := op.Action
		if o.IsHook && action == policy.Replace {
			// Messages call each run a create, since there may be nothing to replace.
			action = policy.Create
		}
		return o.Within(ctx, action, func(ctx context.Context) error { return do(ctx, o, op) })
	})
}

func (x *Executor) progress(ctx context.Context, format string, arguments ...any) {
	report.Progress(ctx, "Bundle "+x.set.Config.Name+": "+fmt.Sprintf(format, arguments...))
}

// put stores a declared object as configured.
func (x *Executor) put(o *change.Object, r state.Record) {
	var entry string
	entry, r.Revisions = x.set.Entry(o)
	r.Phase, r.Wave, r.Keep = o.Phase, o.Wave, o.Settings.Deletion == removal.Keep
	r.Masked, r.Restarts = o.View.EverMasked(o.Manifest()), o.Restarts
	if !o.View.IsOutlined() {
		r.Generation = 0
	}
	if r.Behind || r.WaitPending {
		entry = view.WithNote(entry, r.Pending(o.Settings.Policy))
	}
	if o.Stored != nil {
		x.tally.Drop(o.Stored.Key)
	}
	x.tally.Put(o.Key, r, entry)
}

// State returns the state as it is now. What the plan has called known stays so, if all has succeeded.
func (x *Executor) State(succeeded bool) *state.Resource {
	planned := x.set.Config
	for _, o := range batch.Where(x.set.Declared, func(o *change.Object) bool { return o.Selection != nil }) {
		x.tally.PutLive(o.Key, x.liveAfter(o))
	}
	next := x.tally.Into(planned)
	next.Deletions = x.set.AtRest(next.Objects)
	if succeeded {
		maps.Copy(next.Deletions, planned.Deletions)
		next.Memory.Inherits = false
	} else {
		next.Memory.Unfinished, next.Memory.Inherits = x.list.Purpose, next.Memory.Inherits || x.list.Inherits
	}
	return next
}

// HasWritten reports whether any lasting object may have been written.
func (x *Executor) HasWritten() bool { return len(x.outcomes) > 0 }

// liveAfter returns an object's entry of live. The next refresh brings in what has changed since the plan.
func (x *Executor) liveAfter(o *change.Object) any {
	if planned := x.set.Config.Live[o.Key]; planned != nil && !tree.IsUnknown(planned) {
		return planned
	}
	if done := x.outcomes[o]; done != nil && done.Live != nil && done.Effect == step.Written {
		return o.LiveOf(done.Change.Kind, done.Live)
	}
	return o.Selection.Of(o.Ref.Stub())
}

// limited bounds the wait for one object, within the bundle's own timeout. Zero adds no bound.
func limited(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return cluster.WithTimeout(ctx, timeout)
}
