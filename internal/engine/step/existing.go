package step

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A create may meet an object that exists: it adopts or patches it, finds it again by its stamp, or is
// left it by another resource. That write gets the checks of an update, and the plan says what it changes.

func (p *planner) tryCreate(ctx context.Context, w *apply.Writer) error {
	e, c := p.engine, p.circumstances
	creation := preview.Creation{Writer: w, Predecessor: c.Predecessor, Stays: c.PredecessorStays, DataLoss: p.object.Settings.DataLoss}
	result, err := e.previewer.Create(ctx, creation)
	if exists, isTaken := errors.AsType[*preview.ExistsError](err); isTaken && p.object.inBundle() &&
		intent.WrittenByTerraform(exists.Live, exists.Manager) && e.awaitGiver(ctx, exists.Live, exists.Manager) {
		result, err = e.previewer.Create(ctx, creation)
	}
	p.plan.Found, p.plan.DryRun = result.Before, result
	immutable, isImmutable := errors.AsType[*apply.ImmutableError](err)
	if p.plan.Tried = err == nil || isImmutable; !isImmutable || !result.HandedOver {
		return err
	}
	if err := p.planReplacement(ctx, p.object.holding(p.plan.Found), p.plan.Found, immutable); err != nil {
		return err
	}
	if !p.object.inBundle() && !c.PredecessorStays && !e.isGivenUp(p.plan.Found, w.Change.Policy.Manager) {
		// Terraform shows only a create, so nothing may be deleted.
		p.plan.Immutable, p.facts.Trial = nil, policy.Passes
		report.Warn(ctx, report.Warning{Summary: p.ref.String() + " needs two applies", Detail: apply.WithRemedy(immutable, twoApplies).Error()})
	}
	return nil
}

const twoApplies = "An earlier apply has left this object in place. A create takes it back into state and fails, and the next plan shows its replacement."

// look finds the object of a bundle's create that could not be tried out.
func (p *planner) look(ctx context.Context) error {
	t, live, _ := p.engine.Cluster.Find(report.Muted(ctx), p.ref)
	writing := p.object.Settings.Policy
	switch {
	case live == nil || kinds.IsTerminating(live):
		return nil
	case writing.Ownership == intent.Create && !p.engine.resumes(p.object, live) && !p.engine.awaitGiver(ctx, live, writing.Manager) && !p.object.Declared.Unknown:
		return refuseExisting(&preview.ExistsError{Live: live, Ref: t.Ref})
	}
	p.plan.Found = live
	return nil
}

// refuseExisting returns the error for an object that exists already. A single manifest only warns of
// that, but a bundle should write nothing unless it can write everything.
func refuseExisting(exists *preview.ExistsError) error {
	switch {
	case kinds.IsTerminating(exists.Live):
		return nil
	case ownership.StampOf(exists.Live).Bundle() != "":
		return errors.New(exists.Error() + planAgain)
	case kinds.HelmRelease.Get(exists.Live) != nil:
		return fmt.Errorf(`it already exists and belongs to a Helm release. To take that over with its passwords, give the bundle its chart `+
			`and import the ID "%v/%v", or move its helm_release. To take only the objects, set ownership = "adopt"`,
			kinds.HelmNamespace.Get(exists.Live), kinds.HelmRelease.Get(exists.Live))
	}
	return errors.New(`it already exists, and the bundle did not make it. To take it over, set ownership = "adopt" on the bundle or in an override. ` +
		"If another resource manages it, take that one out of state with a removed block" + planAgain)
}

// planAgain helps if Terraform has planned the resource that gives an object up too late. That one's note remains.
const planAgain = ". If this plan warns that it moves to another resource, plan again"

// meet notes the object that a create has found, and says what becomes of it unless state shows that.
func (p *planner) meet(ctx context.Context, live tree.Object) error {
	e, o := p.engine, p.object
	stamp, writing := ownership.StampOf(live), o.Settings.Policy
	isSuccessor := o.Held != nil || stamp != "" && note.Replaced.About(string(stamp)).Exists()
	isOthers := !isSuccessor && !stamp.Admits(o.Declared.Stamp) && !p.circumstances.PredecessorStays
	if isOthers && stamp.Bundle() != "" && e.awaitGiver(ctx, live, writing.Manager) {
		isOthers = false
	}
	p.facts.Exists = true
	// Whatever else is found may be deleted by its holder before this step comes.
	isOwn := stamp == kinds.HandedOver || o.inBundle() && stamp.Bundle() == o.Declared.Stamp.Bundle()
	if isOwn && !e.Run.Steps(kinds.RefOf(live).Identity()).Plans(policy.Delete) {
		p.plan.UID = kinds.UID(live)
	}
	if isSuccessor || writing.Ownership == intent.Patch || p.circumstances.Second {
		return nil
	}
	takeover := preview.Takeover{Ref: kinds.RefOf(live), Fields: preview.ChangedFields(p.plan.Change, live, p.plan.DryRun.After)}
	p.plan.Differs = len(takeover.Fields) > 0 || !p.plan.Tried
	if isOthers && writing.Ownership == intent.Create {
		takeover.From = fmt.Sprintf("It bears the stamp %q, so another state may manage it, or this one has lost it.", stamp)
	}
	return e.previewer.WarnOfTakeover(ctx, takeover)
}

// holding returns the object as if state had a live one that a create has found.
func (o Object) holding(live tree.Object) Object {
	o.Held = &Held{Settings: o.Settings, Ref: kinds.RefOf(live), UID: kinds.UID(live), Stamp: ownership.StampOf(live), Manifest: live}
	return o
}

// resumes reports whether a create goes on with a live object as if it were its own.
func (e *Engine) resumes(o Object, live tree.Object) bool {
	return ownership.StampOf(live) == kinds.HandedOver || o.inBundle() && o.Owns(live) || e.isGivenUp(live, o.Settings.Policy.Manager)
}
