package bundle

import (
	"cmp"
	"context"

	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/execute"
	"terraform-provider-kubernetes/internal/bundle/lineage"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/bundle/plan"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
)

// Create carries out a planned create. In a replacement it starts from the inventory that the delete
// has handed over. After an error, the state is nil if there is nothing new to store.
func (e *Engine) Create(ctx context.Context, planned *state.Resource) (*state.Resource, error) {
	prior := e.instances.HandedTo(planned, e.Releases.Read(planned), true)
	begin(ctx, prior, planned)
	ctx, cancel := apply.WithTimeout(ctx, planned.Timeouts.Create)
	defer cancel()
	set, list, err := e.prepare(ctx, prior, planned, true)
	executor := execute.New(e.steps, set, list)
	if err == nil {
		e.instances.GoesOnAs(set.Config)
		defer lineage.NoteInstall(ctx, set.Stamp, list)()
		err = executor.Run(ctx)
	}
	next := executor.State(err == nil)
	// An earlier instance that has lost no object stays as it is. Under create_before_destroy, Terraform then goes back to it.
	if err != nil && (len(next.Objects) == 0 || prior == nil && list.Inherits && !executor.HasWritten()) {
		return nil, err
	}
	executor.Unmark(ctx, next)
	return next, err
}

// Update carries out a planned update. After an error, the state is nil if it is to stay as it is.
func (e *Engine) Update(ctx context.Context, prior, planned *state.Resource) (*state.Resource, error) {
	begin(ctx, prior, planned)
	ctx, cancel := apply.WithTimeout(ctx, planned.Timeouts.Update)
	defer cancel()
	set, list, err := e.prepare(ctx, prior, planned, false)
	if err != nil {
		return nil, err
	}
	executor := execute.New(e.steps, set, list)
	e.instances.GoesOnAs(set.Config)
	err = executor.Run(ctx)
	next := executor.State(err == nil)
	executor.Unmark(ctx, next)
	return next, err
}

// prepare returns the operations of the second plan. It calls the planner only if that plan has left
// them to the apply. The list is never nil.
func (e *Engine) prepare(ctx context.Context, prior, planned *state.Resource, isCreate bool) (*change.Set, *operation.List, error) {
	e.steps.Run.Applying.Store(true)
	set, err := e.Releases.Resume(ctx, prior, planned, isCreate)
	e.Releases.ForgetVersion(set)
	list := planned.Memory.Plan
	if err == nil && list == nil {
		var result *plan.Result
		if result, err = e.planner.Change(ctx, set, policy.Apply); err == nil {
			err = result.CheckPromises(ctx)
		}
		list = result.List
	}
	if err == nil {
		err = e.Releases.Take(ctx, set)
	}
	if list == nil {
		list = &operation.List{Purpose: cmp.Or(planned.Memory.Unfinished, operation.Upgrade)}
	}
	return set, list, err
}

// Delete destroys a bundle. As part of a replacement it deletes nothing, and
// leaves the inventory to the create that follows.
func (e *Engine) Delete(ctx context.Context, prior *state.Resource) (err error) {
	begin(ctx, prior)
	ctx, cancel := apply.WithTimeout(ctx, prior.Timeouts.Delete)
	defer cancel()
	switch {
	case prior.Memory.Successor != nil:
		lineage.ForgetReplacement(prior.Memory.Stamp)
		prior.Memory.Marked = append(prior.Memory.Marked, execute.HandOver(ctx, e.steps, e.Releases.Pair(prior, prior, change.Situation{}))...)
		e.instances.HandOver(prior)
		return nil
	case prior.Memory.FromHelm:
		return nil
	}
	set, list := e.destroyOf(prior), prior.Memory.Plan
	if set.IsReplaced {
		lineage.ForgetReplacement(prior.Memory.Stamp)
	}
	if list == nil || list.Purpose != operation.Destroy {
		list, err = e.planner.Destroy(ctx, set)
	} else {
		err = e.planner.Confirm(ctx, set, list)
	}
	if err != nil {
		return err
	}
	if err := execute.New(e.steps, set, list).Run(ctx); err != nil {
		return err
	}
	return e.Releases.DeleteRecords(ctx, set)
}
