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
	_, p.isFirst = e.refreshed.Load(p.ref.Identity())
	p.isSecond = !p.isFirst && prior.Memory.Refreshed
	report.About(ctx, p.ref.String())
	plan, err := p.plan(ctx)
	if err != nil && !errors.Is(err, step.ErrInDeletedContainer) && !p.isSecond && isAsLastApplied(&prior, &config) {
		p.step.Action = policy.Update
		plan, err = p.promising(p.coarse()), preview.NeverBlocking(ctx, err)
	}
	plan.Guarded = func() tree.Paths { return append(config.guarded(), prior.guarded()...) }
	plan.First, plan.Defaults = p.isFirst, config.Defaults
	return plan, err
}

// An updatePlanner plans the change of a resource that is in state.
type updatePlanner struct {
	engine        *Engine
	prior, config *Resource
	object        step.Object
	ref           kinds.Ref
	// isFirst and isSecond say which of Terraform's two plans this is, judged by whether the refresh was
	// made in this process or in an earlier one. Under -refresh=false both are false, unless an earlier
	// run has stored a refresh. The first plan is then mistaken for the second.
	isFirst, isSecond bool
	step              step.Plan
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
	case len(moved) > 0 && !p.isFirst && config.WasUnknown && !successorOf(config).Unknown:
		return Plan{}, fmt.Errorf("its %s has turned out to change, which needs a new object, and the plan showed an update. %w",
			strings.Join(moved, " and "), ErrPlanAgain)
	case len(moved) > 0:
		return p.engine.planMove(ctx, prior, config, moved)
	case prior.Memory.Gone:
		return p.planRunningAgain(ctx)
	}
	return p.planInPlace(ctx)
}

// isQuiet reports whether an update leaves the cluster and the outputs alone, as far as can be told
// without asking the cluster anything.
func (p *updatePlanner) isQuiet() bool {
	prior, config, o := p.prior, p.config, p.object
	if prior.Memory.Gone {
		return config.RunOnce && (isAsLastApplied(prior, config) || prior.HasManifest(config) && !o.Declared.WriteOnlyDue)
	}
	return !config.Unknown && !o.IsDue() && !o.WaitIsDue() && prior.Memory.selection().Equal(config.ObjectFields) &&
		reflect.DeepEqual(prior.Policy.SensitiveFields, config.Policy.SensitiveFields) &&
		prior.HasManifest(config) && tree.Equal(tree.Object(prior.Defaults), tree.Object(config.Defaults))
}

// planRunningAgain plans a run_once resource whose object is gone, and whose manifest changes or may.
func (p *updatePlanner) planRunningAgain(ctx context.Context) (Plan, error) {
	if p.isSecond || p.config.RunOnce && tree.HasUnknown(p.config.Manifest) {
		p.step.Action = policy.Create
		return p.promising(p.coarse()), nil
	}
	return p.engine.planReplacement(ctx, p.prior, p.config)
}

func (p *updatePlanner) planInPlace(ctx context.Context) (Plan, error) {
	steps := p.engine.steps
	if !p.prior.HasManifest(p.config) {
		steps.Announce(p.object, p.isFirst)
	}
	var err error
	switch p.step, err = steps.Plan(ctx, p.object, step.Circumstances{Second: p.isSecond}); {
	case err != nil:
		return Plan{}, err
	case p.step.Immutable != nil:
		return p.planImmutable(ctx)
	case !p.step.Tried:
		return p.untried(ctx), nil
	case p.step.Change.Writes() && p.changesVersion():
		return p.promising(p.coarse()), nil
	}
	result := p.step.DryRun
	dryRun := forecast.DryRun{Live: result.Before, Answer: result.After, Removed: result.Removed}
	if !p.isFirst && result.After != nil {
		if body := p.forecast().Replay(result.Before); body != nil {
			dryRun.Replayed, _ = p.step.Target.Object.TryOverwrite(ctx, body)
		}
	}
	return p.promising(p.fine(dryRun)), nil
}

// planImmutable plans a change that needs a new object. Terraform does not let the second plan turn an
// update into a replacement. If the first plan expected this and left the uid unknown, the second
// plans an update that deletes the object and creates it again. Otherwise it fails.
func (p *updatePlanner) planImmutable(ctx context.Context) (Plan, error) {
	if p.isSecond && !p.object.Prediction().Foresaw(p.step.Immutable.Fields) {
		return Plan{}, apply.WithRemedy(p.step.Immutable, "This was not known at plan, which showed an update, so nothing was changed. "+
			"Plan again, without -refresh=false, to have the object replaced.")
	}
	p.step.Warn(ctx, p.ref)
	if p.isSecond {
		return p.promising(p.coarse()), nil
	}
	return p.engine.planReplacement(ctx, p.prior, p.config)
}
