package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/forecast"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/preview"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/run"
	"terraform-provider-kubernetes/internal/tree"
)

// A Plan is what can be promised about a change.
type Plan struct {
	Outputs forecast.Outputs
	Replace bool
	// Memory is the planned private state.
	Memory Memory
	// Guarded means that the manifest may hold secrets. If its form changes, state must take the new form,
	// because the configuration's sensitivity marks would miss the values in the old one.
	Guarded bool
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
	prior.conceal(ctx)
	config.conceal(ctx)
	p := updatePlanner{engine: e, prior: &prior, config: &config, ref: prior.Ref()}
	p.isFirst = e.run.Object(p.ref).Refreshed.Load()
	p.isSecond = !p.isFirst && prior.Memory.Refreshed
	report.About(ctx, p.ref.String())
	plan, err := p.plan(ctx)
	if err != nil && !p.isSecond && isAsLastApplied(&prior, &config) {
		plan, err = p.promising(p.coarse()), preview.NeverBlocking(ctx, err)
	}
	plan.Guarded, plan.First = config.isGuarded() || prior.isGuarded(), p.isFirst
	return plan, err
}

// An updatePlanner plans the change of a resource that is in state.
type updatePlanner struct {
	engine        *Engine
	prior, config *Resource
	ref           kinds.Ref
	// isFirst and isSecond say which of Terraform's two plans this is, judged by whether the refresh was
	// made in this process or in an earlier one. Under -refresh=false both are false, unless an earlier
	// run has stored a refresh. The first plan is then mistaken for the second.
	isFirst, isSecond bool
	// writer is nil until the change is prepared.
	writer *apply.Writer
	// mayRecreate means that the apply may delete the object and create it again.
	mayRecreate bool
}

func (p *updatePlanner) plan(ctx context.Context) (Plan, error) {
	prior, config := p.prior, p.config
	moved := movedParts(p.ref, config.manifest())
	switch {
	case prior.Policy.Ownership == intent.Patch && config.Policy.Ownership == intent.Create && !config.Unknown && len(moved) == 0:
		return Plan{}, errPatchBecomesOwner
	case isQuiet(prior, config):
		preview.WarnOfManualEdits(ctx, p.ref, prior.Memory.Baseline, config.Policy)
		return p.promising(prior.Outputs), nil
	case staysGone(prior, config):
		return p.promising(prior.Outputs), nil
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

// planRunningAgain plans a run_once resource whose object is gone, and whose manifest changes or may.
func (p *updatePlanner) planRunningAgain(ctx context.Context) (Plan, error) {
	if p.isSecond || p.config.RunOnce && tree.HasUnknown(p.config.Manifest) {
		p.mayRecreate = true
		return p.promising(p.coarse()), nil
	}
	return p.engine.planReplacement(ctx, p.prior, p.config)
}

func (p *updatePlanner) planInPlace(ctx context.Context) (Plan, error) {
	e := p.engine
	if !p.prior.HasManifest(p.config) {
		e.run.PlanDefinition(run.DefinitionPlan{Before: p.prior.manifest(), After: p.config.manifest(), First: p.isFirst})
		defer e.run.PlanChange(p.ref)
	}
	request, err := e.updateRequest(ctx, p.prior, p.config)
	if kinds.RefOf(p.config.manifest()).APIVersion == "" {
		return p.untried(ctx), nil
	}
	if err := e.previewer.AgainstPlanned(ctx, request.Config); err != nil {
		return Plan{}, err
	}
	if err == nil {
		p.writer, err = e.applier.Prepare(ctx, request)
	}
	if err != nil {
		return p.unlessCurable(ctx, err)
	}
	change := p.writer.Change
	if !p.isSecond {
		preview.WarnOfUnseen(ctx, p.writer)
		p.config.warnOfPaths(ctx, change.Kind)
	}
	if hasUnknowns(p.config, change) || e.run.Definition(kinds.RefOf(change.Declared)).Changing && change.Writes() {
		return p.untried(ctx), nil
	}
	if err := change.CheckPlaceholders(change.Prior.Seen); err != nil {
		return Plan{}, err
	}
	if !change.Writes() {
		return p.promising(p.fine(forecast.DryRun{})), nil
	}
	return p.tryOut(ctx)
}

func (p *updatePlanner) tryOut(ctx context.Context) (Plan, error) {
	result, err := p.engine.previewer.Update(ctx, p.writer, preview.Upgrade{DataLoss: p.config.DataLoss})
	immutable, isImmutable := errors.AsType[*apply.ImmutableError](err)
	switch {
	case isImmutable:
		result.Writer = p.writer
		return p.planImmutable(ctx, p.engine.replacementOf(p.prior, p.config, result, immutable))
	case err != nil:
		return p.unlessCurable(ctx, err)
	case p.changesVersion():
		return p.promising(p.coarse()), nil
	}
	dryRun := forecast.DryRun{Live: result.Before, Answer: result.After, Removed: result.Removed}
	if !p.isFirst && result.After != nil {
		if body := p.forecast().Replay(result.Before); body != nil {
			dryRun.Replayed, _ = p.writer.Target.Object.TryOverwrite(ctx, body)
		}
	}
	return p.promising(p.fine(dryRun)), nil
}

func (p *updatePlanner) unlessCurable(ctx context.Context, err error) (Plan, error) {
	if err := p.engine.previewer.UnlessCurable(ctx, err, kinds.RefOf(p.config.manifest())); err != nil {
		return Plan{}, err
	}
	return p.untried(ctx), nil
}

// planImmutable plans a change that needs a new object. Terraform does not let the second plan turn an
// update into a replacement. If the first plan expected this and left the uid unknown, the second
// plans an update that deletes the object and creates it again. Otherwise it fails.
func (p *updatePlanner) planImmutable(ctx context.Context, replacement preview.Replacement) (Plan, error) {
	if err := replacement.Check(); err != nil {
		return Plan{}, err
	}
	if p.isSecond && !p.prediction().Foresaw(replacement.Immutable.Fields) {
		return Plan{}, apply.WithRemedy(replacement.Immutable, "This was not known at plan, which showed an update, so nothing was changed. "+
			"Plan again, without -refresh=false, to have the object replaced.")
	}
	replacement.Warn(ctx)
	if p.mayRecreate = p.isSecond; p.mayRecreate {
		return p.promising(p.coarse()), nil
	}
	return p.engine.planReplacement(ctx, p.prior, p.config)
}

func (p *updatePlanner) prediction() intent.Prediction {
	return intent.Prediction{Policy: p.config.Policy, Rules: kinds.For(p.ref.GroupKind()), Before: p.prior.manifest(), After: p.config.manifest()}
}

func hasUnknowns(config *Resource, change *intent.Change) bool {
	return config.Unknown || change.HasUnknowns() || tree.HasUnknown(config.WriteOnlyVersion)
}
