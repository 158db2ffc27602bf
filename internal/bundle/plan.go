package bundle

import (
	"cmp"
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/lineage"
	"terraform-provider-kubernetes/internal/bundle/plan"
	"terraform-provider-kubernetes/internal/bundle/release"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/tree"
)

// A Plan is what a change promises.
type Plan struct {
	// Objects, UIDs and Deletions are maps of texts. They, or any of their entries, may be unknown.
	Objects, UIDs, Deletions any
	// Live is nil, unknown, or an object with unknown entries.
	Live any
	// Notes is nil without a chart, and may be unknown.
	Notes any
	// Release is that attribute if the chart is rendered, and else nil.
	Release any
	// SameManifests means that the manifests in state declare the same as the configured ones.
	SameManifests bool
	// First means that this is surely the first of Terraform's two plans.
	First bool
	// Memory is the planned private state.
	Memory state.Memory
}

func (e *Engine) promise(set *change.Set, result *plan.Result, memory state.Memory) Plan {
	if memory.Plan, memory.Rendering = result.List, set.Rendering; set.Rendering.IsOpen {
		memory.Plan = nil
	}
	return Plan{
		Objects: result.Objects(), UIDs: result.UIDs(), Deletions: result.Deletions(), Live: result.Live(), Notes: e.Releases.PlannedNotes(set), Memory: memory,
		Release: e.Releases.PlannedRelease(set),
	}
}

func (e *Engine) occasionOf(old lineage.Instance) policy.Occasion {
	return policy.Signs{RefreshedNow: old.IsRefreshed, RefreshedEarlier: old.State != nil && old.State.Memory.Refreshed, Applying: e.steps.Run.Applying.Load()}.Occasion()
}

// PlanUpdate checks every object that changes, and reports all faults together.
func (e *Engine) PlanUpdate(ctx context.Context, prior, config *state.Resource) (Plan, error) {
	begin(ctx, prior, config)
	if prior.Memory.FromHelm && !prior.Memory.Refreshed {
		return Plan{}, errors.New("a Helm release is read by the refresh. Plan again without -refresh=false")
	}
	instance, err := e.instances.Updated(prior)
	if err != nil {
		return Plan{}, err
	}
	set, isSkimmed, err := e.prepareUpdate(ctx, prior, config)
	if err != nil {
		return Plan{}, err
	}
	occasion := e.occasionOf(instance)
	if occasion == policy.FirstPlan {
		// An earlier plan may have noted that, and never been applied.
		lineage.ForgetReplacement(prior.Memory.Stamp)
	}
	if err := e.Releases.CheckVersion(ctx, set, occasion); err != nil {
		return Plan{}, err
	}
	result, err := e.planner.Change(ctx, set, occasion)
	if err != nil {
		return Plan{}, err
	}
	promised := e.promise(set, result, prior.Memory)
	if entries, isKnown := promised.Objects.(tree.Object); isKnown && isSkimmed {
		for _, o := range batch.Where(set.Declared, lacksSchema) {
			entries[o.Key] = o.Stored.Entry
		}
	}
	// What the manifests in state declare also depends on a chart and a kustomization.
	promised.SameManifests = set.SameManifests && !prior.HasChart() && config.Chart == nil && prior.Kustomization == nil && config.Kustomization == nil
	promised.First = occasion == policy.FirstPlan
	return promised, nil
}

// PlanCreate is [Engine.PlanUpdate] for a new bundle, or for the new instance of one that is replaced.
func (e *Engine) PlanCreate(ctx context.Context, config *state.Resource) (Plan, error) {
	begin(ctx, config)
	if handed := e.instances.HandedTo(config, e.Releases.Read(config), false); handed != nil {
		// Terraform has dropped that from state, so an error before the create would lose its inventory.
		begin(ctx, handed, config)
		set := e.Releases.After(handed, config, change.Situation{IsCreate: true, Rendering: handed.Memory.Rendering})
		result := plan.Undecided(set)
		promised := e.promise(set, result, config.Memory)
		promised.UIDs = result.UIDsAs(handed.Memory.Successor)
		return promised, nil
	}
	promised, metSibling, err := e.planNew(ctx, config)
	// Terraform may not have refreshed the old instance yet, if that is deposed or has another address.
	if metSibling && e.steps.Run.Await(ctx, func() bool { return e.instances.Knows(config) }) {
		promised, _, err = e.planNew(ctx, config)
	}
	return promised, err
}

// planNew also reports whether it has met the objects of an instance that it knows nothing of.
func (e *Engine) planNew(ctx context.Context, config *state.Resource) (_ Plan, metSibling bool, err error) {
	old, err := e.instances.ReplacedBy(config)
	if err != nil {
		return Plan{}, false, err
	}
	begin(ctx, old.State, config)
	set, err := e.Releases.Prepare(ctx, old.State, config, true)
	if err == nil {
		err = e.Releases.CheckVersion(ctx, set, e.occasionOf(old))
	}
	if err != nil {
		return Plan{}, false, err
	}
	if !set.Contents.Partial && set.Contents.Faults == nil {
		e.instances.GoesOnAs(set.Config)
	}
	result, err := e.planner.Change(ctx, set, e.occasionOf(old))
	if metSibling = old.State == nil && result.MetSibling; err != nil {
		return Plan{}, metSibling, err
	}
	promised := e.promise(set, result, cmp.Or(old.State, config).Memory)
	if promised.Memory.Successor = result.Successor(); old.State != nil {
		lineage.NoteReplacement(ctx, result.Predecessors(), result.List.Purpose, set.Contents.Render)
	}
	return promised, metSibling, nil
}

// PlanDelete returns the private state for a destroy, which has its operations.
func (e *Engine) PlanDelete(ctx context.Context, prior *state.Resource) (_ state.Memory, err error) {
	begin(ctx, prior)
	if prior.Memory.FromHelm {
		release.WarnOfForgetting(ctx, prior)
		return prior.Memory, nil
	}
	// An apply plans a delete only for an instance that create_before_destroy has deposed.
	prior.Memory.Succeeded = prior.Memory.Succeeded || e.steps.Run.Applying.Load()
	if e.instances.IsRefreshed(prior) {
		// An apply that stops after deposing it leaves the create to a later plan, which may be this one. If that
		// comes too late, the two clash, and nothing is deleted.
		e.steps.Run.AwaitBriefly(ctx, func() bool { return e.instances.SuccessorOf(prior) != nil })
	}
	prior.Memory.Plan, err = e.planner.Destroy(ctx, e.destroyOf(prior))
	return prior.Memory, err
}

// destroyOf returns the change in which an instance lets go of its objects. If this run has its
// successor, that is a pruning by the successor's rules.
func (e *Engine) destroyOf(prior *state.Resource) *change.Set {
	next := e.instances.SuccessorOf(prior)
	return e.Releases.Pair(prior, cmp.Or(next, prior), change.Situation{IsDestroy: true, IsReplaced: next != nil || prior.Memory.Succeeded})
}
