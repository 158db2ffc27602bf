package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A Plan is what can be promised about a change.
type Plan struct {
	Outputs  forecast.Outputs
	Defaults intent.Defaults
	Replace  bool
	// Memory is the planned private state.
	Memory Memory
	// Guarded returns the places where the manifest may hold secrets. If the form changes there, state must
	// take the new form, because the configuration's sensitivity marks would miss the values in the old one.
	Guarded func() tree.Paths
	// First means that this is surely the first of Terraform's two plans.
	First bool
}

// ErrPlanAgain ends an apply whose plan showed an update because the object's name was unknown, if
// that name has turned out to change.
var ErrPlanAgain = errors.New("Nothing was changed. Plan again") //nolint:staticcheck // It follows a sentence.

var errPatchBecomesOwner = errors.New(`this resource has only patched it, and without ownership = "patch" a destroy would delete it whole. ` +
	`To take it over, set ownership = "adopt"`)

// PlanUpdate plans the change from a refreshed state to a configuration.
func (e *Engine) PlanUpdate(ctx context.Context, prior, config Resource) (Plan, error) {
	e.complete(&prior, &config)
	e.addDefaults(&config)
	prior.conceal(ctx)
	config.conceal(ctx)
	p := updatePlanner{engine: e, prior: &prior, config: &config, object: e.change(&prior, &config), ref: prior.Ref()}
	_, isRefreshed := e.refreshed.Load(p.ref.Identity())
	p.occasion = policy.Signs{RefreshedNow: isRefreshed, RefreshedEarlier: prior.Memory.Refreshed, Applying: e.steps.Run.Applying.Load()}.Occasion()
	report.About(ctx, p.ref.String())
	plan, err := p.plan(ctx)
	if err != nil && !step.IsClash(err) && p.occasion != policy.SecondPlan && isAsLastApplied(&prior, &config) {
		p.step.Action = policy.Decide(policy.Facts{Declared: true, Exists: !prior.Memory.Absent, Changed: true})
		plan, err = p.promising(p.coarse()), preview.NeverBlocking(ctx, err)
	}
	plan.Guarded = func() tree.Paths { return append(config.guarded(), prior.guarded()...) }
	plan.First, plan.Defaults = p.occasion == policy.FirstPlan, config.Defaults
	return plan, err
}

// An updatePlanner plans the change of a resource that is in state.
type updatePlanner struct {
	engine        *Engine
	prior, config *Resource
	object        step.Object
	ref           kinds.Ref
	occasion      policy.Occasion
	step          step.Plan
}

func (p *updatePlanner) plan(ctx context.Context) (Plan, error) {
	prior, config := p.prior, p.config
	moved := movedParts(p.ref, config.manifest())
	switch {
	case prior.Policy.Ownership == intent.Patch && config.Policy.Ownership == intent.Create && !config.Unknown && len(moved) == 0:
		return Plan{}, errPatchBecomesOwner
	case p.isQuiet():
		var err error
		p.step, err = p.engine.steps.Plan(ctx, p.object, step.Circumstances{Quiet: true})
		return p.promising(prior.Outputs), err
	case len(moved) > 0 && p.occasion != policy.FirstPlan && config.WasUnknown && !successorOf(config).Unknown:
		return Plan{}, fmt.Errorf("its %s has turned out to change, which needs a new object, and the plan showed an update. %w",
			strings.Join(moved, " and "), ErrPlanAgain)
	case len(moved) > 0:
		return p.engine.planMove(ctx, prior, config, moved)
	case prior.Memory.Absent:
		return p.planAnew(ctx)
	case prior.Memory.Gone:
		return p.planRunningAgain(ctx)
	}
	return p.planInPlace(ctx)
}

// isQuiet reports whether an update leaves the cluster and the outputs alone, as far as can be told
// without asking the cluster anything.
func (p *updatePlanner) isQuiet() bool {
	prior, config, o := p.prior, p.config, p.object
	if prior.Memory.Gone && !prior.Memory.Absent {
		return config.RunOnce && (isAsLastApplied(prior, config) || prior.HasManifest(config) && !o.Declared.WriteOnlyDue)
	}
	return !config.Unknown && !o.IsDue() && !o.WaitIsDue() && prior.Memory.selection().Equal(config.ObjectFields) &&
		reflect.DeepEqual(prior.Policy.SensitiveFields, config.Policy.SensitiveFields) &&
		prior.HasManifest(config) && tree.Equal(tree.Object(prior.Defaults), tree.Object(config.Defaults))
}

// planAnew plans the update that creates an object in another cluster. A replacement would begin with a delete.
func (p *updatePlanner) planAnew(ctx context.Context) (Plan, error) {
	p.engine.steps.Announce(p.object, false)
	_, err := p.engine.steps.Plan(ctx, p.object, step.Circumstances{Occasion: p.occasion})
	p.step.Action = policy.Create
	return p.promising(p.coarse()), err
}

// planRunningAgain plans a run_once resource whose object is gone, and whose manifest changes or may.
func (p *updatePlanner) planRunningAgain(ctx context.Context) (Plan, error) {
	if p.occasion == policy.SecondPlan || p.config.RunOnce && tree.HasUnknown(p.config.Manifest) {
		p.step.Action = policy.Create
		return p.promising(p.coarse()), nil
	}
	return p.engine.planReplacement(ctx, p.prior, p.config)
}

func (p *updatePlanner) planInPlace(ctx context.Context) (Plan, error) {
	steps := p.engine.steps
	if !p.prior.HasManifest(p.config) {
		steps.Announce(p.object, p.occasion == policy.FirstPlan)
	}
	var err error
	switch p.step, err = steps.Plan(ctx, p.object, step.Circumstances{Occasion: p.occasion}); {
	case err != nil:
		return Plan{}, err
	case p.step.Immutable != nil:
		return p.planImmutable(ctx)
	case !p.step.Tried:
		return p.planUntried(ctx)
	case p.step.Change.Writes() && p.changesVersion():
		return p.promising(p.coarse()), nil
	}
	result := p.step.DryRun
	dryRun := forecast.DryRun{Live: result.Before, Answer: result.After, Removed: result.Removed}
	if p.occasion != policy.FirstPlan && result.After != nil {
		if body := p.forecast().Replay(result.Before); body != nil {
			dryRun.Replayed, _ = p.step.Target.Object.TryOverwrite(ctx, body)
		}
	}
	return p.promising(p.fine(dryRun)), nil
}

// planUntried plans a change for which no dry run was possible. If that may need a new object, it is a
// replacement, so that prevent_destroy holds. Its delete leaves the object to its create, which keeps it
// if it can. A manifest that is wholly unknown is mostly a template, and stays an update.
func (p *updatePlanner) planUntried(ctx context.Context) (Plan, error) {
	if p.step.Action != policy.Replace || p.object.Replacing().MayReplaceUnseen() {
		return p.untried(ctx), nil
	}
	if p.occasion == policy.SecondPlan || p.config.manifest() == nil {
		p.step.Action = policy.Update
		return p.untried(ctx), nil
	}
	p.step.Warn(ctx, p.ref)
	plan, err := p.engine.planReplacement(ctx, p.prior, p.config)
	if err == nil {
		plan.Memory.Replaces.MayDo = true
	}
	return plan, err
}

// planImmutable plans a change that needs a new object. Terraform does not let the second plan turn an
// update into a replacement. If the first plan expected this and left the uid unknown, the second
// plans an update that deletes the object and creates it again. Otherwise it fails.
func (p *updatePlanner) planImmutable(ctx context.Context) (Plan, error) {
	replacing := p.object.Replacing()
	isSecond := p.occasion == policy.SecondPlan || p.occasion == policy.SomePlan && p.config.WasUnknown
	if isSecond && (!replacing.MayReplaceUnseen() || !replacing.Foresaw(p.object.Declared.Manifest, p.step.Immutable.Fields)) {
		return Plan{}, apply.WithRemedy(p.step.Immutable, "This was not known at plan, which showed an update, so nothing was changed. "+
			"Plan again, without -refresh=false, to have the object replaced.")
	}
	p.step.Warn(ctx, p.ref)
	if isSecond {
		return p.promising(p.coarse()), nil
	}
	return p.engine.planReplacement(ctx, p.prior, p.config)
}
