package step

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/tree"
)

// A planner gathers the facts about a declared object.
type planner struct {
	engine        *Engine
	object        Object
	circumstances Circumstances
	// ref has empty parts where the manifest is unknown.
	ref   kinds.Ref
	facts policy.Facts
	plan  Plan
}

// try asks the server about the change, or else the table of immutable fields.
func (p *planner) try(ctx context.Context) error {
	if p.ref.APIVersion != "" && p.ref.Kind != "" {
		if err := p.ask(ctx); err != nil {
			return err
		}
	}
	o, live := p.object, p.plan.DryRun.Before
	if o.IsHook {
		return nil
	}
	if p.plan.Found != nil {
		p.meet(ctx, p.plan.Found)
		o, live = o.holding(p.plan.Found), p.plan.Found
	}
	if !p.facts.Exists {
		return nil
	}
	p.facts.Kept = o.Settings.Keeps() || o.Held.Settings.Keeps() || o.removal().WhyStays(live) != "" || p.plan.Found != nil && !p.engine.resumes(p.object, p.plan.Found)
	if p.circumstances.RerunsFailed && (o.Held.Failed || p.plan.Found != nil) {
		if live == nil {
			_, live, _ = p.engine.Cluster.Find(ctx, o.Held.Ref)
		}
		p.facts.Rerun = wait.HasFailed(live) && o.obstacleToReplacing(live) == ""
	}
	if !p.plan.Tried {
		if p.plan.AtRisk = o.Replacing().AtRisk(o.Declared.Manifest); len(p.plan.AtRisk) > 0 {
			p.facts.Trial = policy.MayFail
		}
	}
	return nil
}

func (p *planner) ask(ctx context.Context) error {
	o, previewer := p.object, p.engine.previewer
	if err := previewer.AgainstPlanned(ctx, p.engine.creation(o).Config); err != nil {
		return err
	}
	failure := p.dryRun(ctx)
	if exists, isTaken := errors.AsType[*preview.ExistsError](failure); isTaken && (p.circumstances.AllOrNothing || p.engine.isGivenUp(exists.Live, exists.Manager)) {
		return p.unlessGivenUp(ctx, exists)
	}
	if err := previewer.UnlessCurable(ctx, failure, o.Declared.Manifest, p.circumstances.MakesWay); err != nil {
		return err
	}
	p.plan.Failure = failure
	absence, notServed := errors.AsType[*cluster.NotServedError](failure)
	isAbsent := cluster.Reason(failure) == cluster.NoNamespace || notServed && len(absence.Served) == 0
	if p.circumstances.AllOrNothing && !p.facts.Exists && (!p.plan.Tried || o.IsHook) && p.plan.Found == nil && !isAbsent {
		return p.look(ctx)
	}
	return nil
}

func (p *planner) dryRun(ctx context.Context) error {
	w, err := p.prepare(ctx)
	if err != nil {
		return err
	}
	p.plan.Change, p.plan.Target = w.Change, w.Target
	if p.circumstances.Occasion != policy.SecondPlan {
		if preview.WarnOfPaths(ctx, w.Target.Kind, p.object.Declared.Paths...); p.facts.Exists {
			preview.WarnOfUnseen(ctx, w)
		}
	}
	switch {
	case p.object.Declared.Unknown || w.Change.HasUnknowns():
		return nil
	case p.facts.Exists:
		return p.tryUpdate(ctx, w)
	}
	return p.tryCreate(ctx, w)
}

func (p *planner) prepare(ctx context.Context) (*apply.Writer, error) {
	request, err := p.engine.creation(p.object), p.circumstances.Unserved
	if err == nil && p.facts.Exists {
		request, err = p.engine.update(ctx, p.object)
	}
	if errors.Is(err, apply.ErrVanished) {
		request, err, p.facts.Exists = p.engine.creation(p.object), nil, false
	}
	if err != nil {
		return nil, err
	}
	return p.engine.applier.Prepare(ctx, request)
}

func (p *planner) tryUpdate(ctx context.Context, w *apply.Writer) error {
	if w.Change.Writes() && p.engine.Run.Definition(p.ref).Changing {
		return nil
	}
	if err := w.Change.CheckPlaceholders(w.Change.Prior.Seen); err != nil || !w.Change.Writes() {
		p.plan.Tried = true
		return err
	}
	var err error
	p.plan.DryRun, err = p.engine.previewer.Update(ctx, w, p.object.Settings.AllowsLoss)
	immutable, isImmutable := errors.AsType[*apply.ImmutableError](err)
	if p.plan.Tried = err == nil || isImmutable; !isImmutable {
		return err
	}
	return p.planReplacement(ctx, p.object, p.plan.DryRun.Before, immutable)
}

// planReplacement makes the checks of deleting an object that refuses its change.
func (p *planner) planReplacement(ctx context.Context, o Object, live tree.Object, refusal *apply.ImmutableError) error {
	if obstacle := o.obstacleToReplacing(live); obstacle != "" {
		return apply.WithRemedy(refusal, obstacle)
	}
	p.plan.Immutable, p.facts.Trial = refusal, policy.Fails
	return departure{engine: p.engine, Object: o}.checkReplacement(ctx)
}
