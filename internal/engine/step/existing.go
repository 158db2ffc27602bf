package step

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A create may meet an object that exists: it adopts or patches it, or goes on from an earlier instance.
// That write gets the checks of an update, and the plan says what it changes.

func (p *planner) tryCreate(ctx context.Context, w *apply.Writer) error {
	e, c := p.engine, p.circumstances
	result, err := e.previewer.Create(ctx, preview.Creation{Writer: w, Predecessor: c.Predecessor, Stays: c.PredecessorStays, AllowsLoss: p.object.Settings.AllowsLoss})
	p.plan.Found, p.plan.DryRun = result.Before, result
	immutable, isImmutable := errors.AsType[*apply.ImmutableError](err)
	if p.plan.Tried = err == nil || isImmutable; !isImmutable || !result.HandedOver {
		return err
	}
	if err := p.planReplacement(ctx, p.object.holding(p.plan.Found), p.plan.Found, immutable); err != nil {
		return err
	}
	if !c.Itemized && !c.PredecessorStays && !e.isGivenUp(p.plan.Found, w.Change.Policy.Manager) {
		// Terraform shows only a create, so nothing may be deleted.
		p.plan.Immutable, p.facts.Trial = nil, policy.Passes
		report.Warn(ctx, report.Warning{Summary: p.ref.String() + " needs two applies", Detail: apply.WithRemedy(immutable, twoApplies).Error()})
	}
	return nil
}

const twoApplies = "An earlier apply has left this object in place. A create takes it back into state and fails, and the next plan shows its replacement."

// look finds the object of a create that could not be tried out.
func (p *planner) look(ctx context.Context) error {
	t, live, _ := p.engine.Cluster.Find(report.Muted(ctx), p.ref)
	writing := p.object.Settings.Policy
	switch {
	case live == nil || kinds.IsTerminating(live):
		return nil
	case writing.Ownership == intent.Create && !p.object.Declared.Unknown && !p.engine.resumes(p.object, live):
		return p.unlessGivenUp(ctx, &preview.ExistsError{Live: live, Ref: t.Ref, Manager: writing.Manager})
	}
	p.plan.Found = live
	return nil
}

// unlessGivenUp refuses to create an object that exists, unless the resource that has it deletes it in this
// run. That one may not have been planned yet. If it comes too late, the plan fails, and nothing is lost.
func (p *planner) unlessGivenUp(ctx context.Context, exists *preview.ExistsError) error {
	e, live := p.engine, exists.Live
	if intent.WrittenByTerraform(live, exists.Manager) {
		e.Run.Await(ctx, func() bool { return e.Run.Steps(exists.Ref.Identity()).Plans(policy.Delete, policy.Leave) })
	}
	switch stamp := ownership.StampOf(live); {
	case kinds.IsTerminating(live) || e.isGivenUp(live, exists.Manager):
		return nil
	case p.object.Owner().RelationTo(stamp) == policy.Sibling:
		return errors.New("it already exists and belongs to another bundle of this name and namespace, so nothing was changed. " +
			`If another state manages it, give this bundle another name or namespace. If this state has lost it, set ownership = "adopt" for one apply. ` +
			"A replacement under create_before_destroy needs that too, unless its apply has the .terraform folder of its plan")
	case stamp.Bundle() != "":
		return errors.New(exists.Error())
	case kinds.HelmRelease.Get(live) != nil:
		return fmt.Errorf(`it already exists and belongs to a Helm release. To take that over with its passwords, give the bundle its chart `+
			`and import the ID "%v/%v", or move its helm_release. To take only the objects, set ownership = "adopt"`,
			kinds.HelmNamespace.Get(live), kinds.HelmRelease.Get(live))
	}
	return errors.New(`it already exists, and the bundle did not make it. To take it over, set ownership = "adopt" on the bundle or in an override. ` +
		"If another resource manages it, take that one out of state with a removed block")
}

// meet notes the object that a create has found, and says what becomes of it unless state shows that.
func (p *planner) meet(ctx context.Context, live tree.Object) {
	o := p.object
	if p.facts.Exists = true; p.outlasts(live) {
		p.plan.UID = kinds.UID(live)
	}
	if o.Held != nil || o.Settings.Policy.Ownership == intent.Patch {
		return
	}
	fields := preview.ChangedFields(p.plan.Change, live, p.plan.DryRun.After)
	p.plan.Differs = len(fields) > 0 || !p.plan.Tried
	if !o.RightsTo(live).Claim && p.circumstances.Occasion != policy.SecondPlan {
		preview.WarnOfTakeover(ctx, kinds.RefOf(live), fields)
	}
}

// outlasts reports whether an object that a create has found will still be there for its write. Another
// resource that holds it may delete it first, unless it is precious. None holds what a bundle has kept.
func (p *planner) outlasts(live tree.Object) bool {
	ref, may := kinds.RefOf(live), p.object.RightsTo(live)
	namespace := kinds.Identity{GroupKind: kinds.Namespace, Name: ref.Namespace}
	switch {
	case p.engine.Run.Steps(ref.Identity()).Deletes(live) || p.engine.Run.Steps(namespace).Plans(policy.Delete):
		return false
	case may.Kin || may.Resume:
		return true
	}
	mayBeHeld := intent.WrittenByTerraform(live, p.object.Settings.Policy.Manager) && !ownership.StampOf(live).IsEnded()
	return !p.object.Settings.RunOnce && (policy.IsPrecious(ref, live) || !mayBeHeld)
}

// holding returns the object as if state had a live one that a create has found.
func (o Object) holding(live tree.Object) Object {
	o.Held = &Held{Settings: o.Settings, Ref: kinds.RefOf(live), UID: kinds.UID(live), Stamp: ownership.StampOf(live), Manifest: live}
	return o
}

// resumes reports whether a create goes on with a live object as if it were its own. A hook also takes
// what another tool, such as Helm, has left of it.
func (e *Engine) resumes(o Object, live tree.Object) bool {
	if o.IsHook && ownership.StampOf(live) == "" {
		annotated, _ := hook.Of(live)
		return annotated != nil
	}
	return o.RightsTo(live).Resume || e.Run.Steps(kinds.RefOf(live).Identity()).HandedOver(kinds.UID(live))
}
