package step

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/action"
	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/preview"
	"terraform-provider-kubernetes/internal/run"
	"terraform-provider-kubernetes/internal/target"
	"terraform-provider-kubernetes/internal/tree"
)

// A Step is all that passes from the plan of an object to its apply.
type Step struct {
	Action action.Action `json:"action"`
}

// A Plan is a step, with what was found out on the way to it.
type Plan struct {
	Step
	// Change is nil if the manifest could not be fitted to its kind, and Target is then empty.
	Change *intent.Change
	Target target.Target
	// Tried means that the server has judged the change, or that there is nothing to send.
	Tried bool
	// DryRun is the server's answer to an update.
	DryRun apply.Result
	// Immutable is the refusal of an update that needs a new object.
	Immutable *apply.ImmutableError
	// AtRisk has the fields for which an update that was not tried may need one.
	AtRisk tree.Paths
}

// Warn announces a replacement, since neither CLI can point at a field inside a dynamic value.
func (p Plan) Warn(ctx context.Context, ref kinds.Ref) {
	switch {
	case p.Action != action.Replace:
	case p.Immutable != nil:
		preview.WarnOfImmutable(ctx, ref, p.Immutable)
	case len(p.AtRisk) > 0:
		preview.WarnOfRisk(ctx, ref, p.AtRisk)
	}
}

// Circumstances are what a plan knows besides the object.
type Circumstances struct {
	// Quiet means that nothing has changed for the object, so that no request is made.
	Quiet bool
	// Second means that this is Terraform's second plan, which need not repeat the warnings of the first.
	Second bool
	// Unserved, unless nil, is the error of looking the kind up.
	Unserved error
	// Predecessor, unless nil, names the object that a create replaces. It is deleted first if MakesWay is set.
	Predecessor *kinds.Ref
	MakesWay    bool
}

// Announce tells the run of a CRD's change before any object is planned, since it may cure their faults.
func (e *Engine) Announce(o Object, isFirst bool) {
	plan := run.DefinitionPlan{After: o.Declared.Manifest}
	if !o.IsNew() {
		plan.Before, plan.First = o.Held.Manifest, isFirst
	}
	e.Run.PlanDefinition(plan)
}

// Record tells the run what a resource will do to an object.
func (e *Engine) Record(ref kinds.Ref, o Object, a action.Action) {
	step := run.Step{Action: a, Manager: o.Settings.Policy.Manager, Patch: o.Settings.Policy.Ownership == intent.Patch}
	if o.Held != nil {
		step.UID = o.Held.UID
	}
	if o.Declared != nil && a.Writes() {
		step.Manifest = o.Declared.Manifest
	}
	e.Run.Record(ref, step)
}

// Plan decides what an apply does to an object, and makes the checks that this action needs. After an
// error, the plan holds as much as is known.
func (e *Engine) Plan(ctx context.Context, o Object, c Circumstances) (Plan, error) {
	if o.Declared == nil {
		return e.planLeaving(ctx, o, c)
	}
	p := &planner{engine: e, object: o, circumstances: c, ref: kinds.RefOf(o.Declared.Manifest)}
	p.facts = action.Facts{Declared: true, Exists: !o.IsNew(), Changed: !c.Quiet, Finished: o.Held != nil && o.Held.Gone}
	var err error
	if !c.Quiet {
		err = p.try(ctx)
	}
	p.plan.Action = action.Decide(p.facts)
	switch {
	case p.plan.Change != nil:
		e.Record(p.plan.Target.Ref, o, p.plan.Action)
	case o.Held != nil:
		e.Record(o.Held.Ref, o, p.plan.Action)
	}
	if c.Quiet {
		preview.WarnOfManualEdits(ctx, o.Held.Ref, o.Held.Baseline, o.Settings.Policy)
	}
	return p.plan, err
}

// A planner gathers the facts about a declared object.
type planner struct {
	engine        *Engine
	object        Object
	circumstances Circumstances
	// ref has empty parts where the manifest is unknown.
	ref   kinds.Ref
	facts action.Facts
	plan  Plan
}

// try asks the server about the change, or else the table of immutable fields.
func (p *planner) try(ctx context.Context) error {
	o, previewer := p.object, p.engine.previewer
	if p.ref.APIVersion != "" && p.ref.Kind != "" {
		if err := previewer.AgainstPlanned(ctx, o.creation().Config); err != nil {
			return err
		}
		err := p.dryRun(ctx)
		if exists, isTaken := errors.AsType[*preview.ExistsError](err); isTaken && o.inBundle() {
			return refuseExisting(exists)
		}
		if err := previewer.UnlessCurable(ctx, err, p.ref, p.circumstances.MakesWay); err != nil {
			return err
		}
	}
	if !p.plan.Tried && p.facts.Exists {
		p.facts.Kept = o.Settings.Keeps() || !o.removal().Deletes()
		if p.plan.AtRisk = o.Prediction().AtRisk(); len(p.plan.AtRisk) > 0 {
			p.facts.Trial = action.MayFail
		}
	}
	return nil
}

// refuseExisting returns the error for an object that exists already. A single manifest only warns of
// that, but a bundle should write nothing unless it can write everything.
func refuseExisting(exists *preview.ExistsError) error {
	switch {
	case kinds.IsTerminating(exists.Live):
		return nil
	case kinds.StampOf(exists.Live).Bundle() != "":
		return errors.New(exists.Error())
	}
	return errors.New(`it already exists, and the bundle did not make it. To take it over, set ownership = "adopt" on the bundle or in an override. ` +
		"If another resource manages it, take that one out of state with a removed block")
}

func (p *planner) dryRun(ctx context.Context) error {
	w, err := p.prepare(ctx)
	if err != nil {
		return err
	}
	p.plan.Change, p.plan.Target = w.Change, w.Target
	if !p.circumstances.Second {
		preview.WarnOfPaths(ctx, w.Target.Kind, p.object.Declared.Paths...)
	}
	if !p.circumstances.Second && p.facts.Exists {
		preview.WarnOfUnseen(ctx, w)
	}
	switch {
	case p.object.Declared.Unknown || w.Change.HasUnknowns():
		return nil
	case p.facts.Exists:
		return p.tryUpdate(ctx, w)
	}
	err = p.engine.previewer.Create(ctx, preview.Creation{Writer: w, Predecessor: p.circumstances.Predecessor, Upgrade: p.upgrade()})
	p.plan.Tried = err == nil
	return err
}

func (p *planner) prepare(ctx context.Context) (*apply.Writer, error) {
	request, err := p.object.creation(), p.circumstances.Unserved
	if err == nil && p.facts.Exists {
		request, err = p.engine.update(ctx, p.object)
	}
	if errors.Is(err, apply.ErrVanished) {
		request, err, p.facts.Exists = p.object.creation(), nil, false
	}
	if err != nil {
		return nil, err
	}
	return p.engine.applier.Prepare(ctx, request)
}

func (p *planner) upgrade() preview.Upgrade {
	return preview.Upgrade{DataLoss: p.object.Settings.DataLoss}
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
	p.plan.DryRun, err = p.engine.previewer.Update(ctx, w, p.upgrade())
	immutable, isImmutable := errors.AsType[*apply.ImmutableError](err)
	if p.plan.Tried = err == nil || isImmutable; !isImmutable {
		return err
	}
	request := p.object.removal()
	if err := p.object.checkReplacement(request, p.plan.DryRun.Before, immutable); err != nil {
		return err
	}
	p.plan.Immutable, p.facts.Trial = immutable, action.Fails
	return p.engine.gate.Ask(ctx, request)
}
