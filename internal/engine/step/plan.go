package step

import (
	"cmp"
	"context"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/tree"
)

// A Step is all that passes from the plan of an object to its apply.
type Step struct {
	Action policy.Action `json:"action"`
	// Rerun means that a replacement deletes the object even if that would take the change in place.
	Rerun bool `json:"rerun,omitempty"`
	// Reason says why an object is deleted, or why it is left. It goes into the log.
	Reason string `json:"reason,omitempty"`
}

// A Plan is a step, with what was found out on the way to it.
type Plan struct {
	Step
	// UID is that of the object after the step, or empty if the step will or may create it.
	UID string
	// Change is nil if the manifest could not be fitted to its kind, and Target is then empty.
	Change *intent.Change
	Target target.Target
	// Tried means that the server has judged the change, or that there is nothing to send.
	Tried bool
	// Failure is why the server has not accepted the change yet, if that is only a warning.
	Failure error
	// Found is the object that a create meets, or nil. Differs means that the create changes it, or may.
	Found   tree.Object
	Differs bool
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
	case p.Action != policy.Replace:
	case p.Rerun:
		preview.WarnOfReplacement(ctx, ref, "It has failed, and runs again because its bundle is created anew.")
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
	// Occasion spares the second plan the warnings of the first.
	Occasion policy.Occasion
	// Itemized means that the plan shows this object's own action, and not only that of its resource.
	Itemized bool
	// AllOrNothing makes it an error that the name of a new object is taken, so that no other is written first.
	AllOrNothing bool
	// Unserved, unless nil, is the error of looking the kind up.
	Unserved error
	// Predecessor, unless nil, names the object that a create replaces. PredecessorStays means that the
	// delete leaves that in the cluster.
	Predecessor      *kinds.Ref
	PredecessorStays bool
	// MakesWay means, of either half of a replacement, that the old object is deleted before the new one is made.
	MakesWay bool
	// RerunsFailed means that an object which has failed for good is replaced.
	RerunsFailed bool
	// Tentative means that a deletion may turn out not to be needed, so that only the apply judges what it loses.
	Tentative bool
	// Spare, unless nil, selects the objects for whose sake a container stays.
	Spare func(run.Steps) bool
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
func (e *Engine) Record(ref kinds.Ref, o Object, a policy.Action) { e.Run.Record(ref, o.planned(a)) }

func (o Object) planned(a policy.Action) run.Step {
	step := run.Step{Action: a, Manager: o.Settings.Policy.Manager, Patch: o.Settings.Policy.Ownership == intent.Patch}
	if o.Held != nil {
		step.UID, step.Stamp = o.Held.UID, o.Held.Stamp
	}
	if o.Held != nil && a == policy.Delete {
		request := o.removal()
		step.Holds = func(live tree.Object) bool { return request.Foreign(live) == "" }
	}
	if o.Declared != nil && a.Writes() {
		step.Manifest = o.Declared.Manifest
	}
	return step
}

// Plan decides what an apply does to an object, and makes the checks that this action needs. After an
// error, the plan holds as much as is known.
func (e *Engine) Plan(ctx context.Context, o Object, c Circumstances) (Plan, error) {
	if o.Declared == nil {
		return departure{engine: e, Object: o, circumstances: c}.plan(ctx)
	}
	p := &planner{engine: e, object: o, circumstances: c, ref: kinds.RefOf(o.Declared.Manifest)}
	p.facts = policy.Facts{Declared: true, Exists: !o.IsNew(), Changed: !c.Quiet, Finished: o.Held != nil && o.Held.Gone && !o.Held.Absent}
	var err error
	if !c.Quiet {
		err = p.try(ctx)
	}
	p.plan.Action, p.plan.Rerun = policy.Decide(p.facts), p.facts.Rerun
	switch {
	case p.plan.Action == policy.Create || p.plan.Action == policy.Replace:
		p.plan.UID = ""
	case p.plan.Found == nil:
		p.plan.UID = o.Held.UID
	}
	if c.Quiet {
		preview.WarnOfManualEdits(ctx, o.Held.Ref, o.Held.Baseline, o.Settings.Policy)
	}
	// The step is published even after an error, so that no other resource waits for it.
	clash := p.publish(ctx)
	return p.plan, cmp.Or(err, clash)
}

// publish records the step, and holds it against those of the run's other resources.
func (p *planner) publish(ctx context.Context) error {
	e, o, ref := p.engine, p.object, p.ref
	switch {
	case !kinds.IsNamed(o.Declared.Manifest):
		return nil
	case p.plan.Change != nil:
		ref = p.plan.Target.Ref
	case o.Held != nil:
		ref = o.Held.Ref
	}
	if e.Record(ref, o, p.plan.Action); o.IsHook || o.Settings.Policy.Ownership == intent.Patch {
		return nil
	}
	if err := e.checkMove(ctx, ref); err != nil {
		return err
	}
	return e.checkContainer(ref)
}
