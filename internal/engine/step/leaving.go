package step

import (
	"cmp"
	"context"
	"fmt"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// Leaving returns the step for an object that is no longer declared, without any check. The deletion
// of a patch removes only its fields.
func (o Object) Leaving() Step { return o.leaving(o.Keeping()) }

func (o Object) leaving(k policy.Keeping) Step {
	why := policy.WhyStays(k)
	return Step{Action: policy.Decide(policy.Facts{Exists: !o.Held.Gone, Kept: why != ""}), Reason: cmp.Or(string(why), "it is no longer declared")}
}

// A departure plans the deletion of an object in state.
type departure struct {
	Object
	engine        *Engine
	circumstances Circumstances
}

// plan asks the gate what a deletion would do, and holds the step against those of the run's other resources.
func (d departure) plan(ctx context.Context) (Plan, error) {
	plan := Plan{Step: d.Leaving()}
	if d.Held.Gone {
		return plan, nil
	}
	var survey *removal.Survey
	var err error
	if plan.Action == policy.Delete {
		survey, err = d.ask(ctx)
		plan.Step = d.sparing(ctx, survey.Contents())
	} else if plan.Reason == string(policy.Permanent) {
		d.warnOfStaying(ctx, "The cluster never deletes it.")
	}
	if clash := d.publish(ctx, plan.Action, survey.Contents()); err != nil || clash != nil || plan.Action != policy.Delete {
		return plan, cmp.Or(clash, err)
	}
	if err = d.checkPruning(); err == nil {
		err = survey.Judge(ctx)
	}
	if err != nil && d.circumstances.Tentative {
		report.Warn(ctx, report.Warning{Summary: d.Held.Ref.String() + " may not be deleted", Detail: "If its name changes, the apply stops here: " + report.Sentence(err.Error())})
		return plan, nil
	}
	return plan, err
}

func (d departure) ask(ctx context.Context) (*removal.Survey, error) {
	request, err := d.engine.removal(ctx, d.Object)
	if err != nil {
		return nil, err
	}
	return d.engine.gate.Ask(ctx, request)
}

// sparing returns the step once it is known what is kept inside the object.
func (d departure) sparing(ctx context.Context, contents kinds.Contents) Step {
	keeping := d.Keeping()
	if spare := d.circumstances.Spare; spare != nil {
		kept := d.engine.Run.Inside(contents, spare)
		if keeping.HoldsKept = kept.Count > 0; keeping.HoldsKept {
			d.warnOfStaying(ctx, fmt.Sprintf("Deleting it would delete objects that are kept: %s. Delete it with kubectl once you no longer need them.", kept))
		}
	}
	return d.leaving(keeping)
}

func (d departure) warnOfStaying(ctx context.Context, why string) {
	report.Warn(ctx, report.Warning{Summary: d.Held.Ref.String() + " stays in the cluster", Detail: why})
}

func (d departure) publish(ctx context.Context, action policy.Action, contents kinds.Contents) error {
	e, ref, request, planned := d.engine, d.Held.Ref, d.removal(), d.planned(action)
	planned.MakesWay, planned.Contents, planned.TakesKept = d.circumstances.MakesWay, contents, request.TakesKept
	e.Run.Record(ref, planned)
	if !planned.GivesUp() {
		return e.checkKept(ref)
	}
	if err := e.checkMove(ctx, ref); err != nil {
		return err
	}
	if inside := e.Run.Inside(planned.Contents, run.Steps.Declared); inside.Count > 0 {
		return fmt.Errorf("deleting it would delete objects that the configuration still declares: %s. "+
			`Take those out too, or keep it with deletion_policy = "keep"`, inside)
	}
	return nil
}

// checkPruning applies allow_data_loss to a claim, a volume or a StatefulSet that leaves a bundle.
func (d departure) checkPruning() error {
	ref, replacing := d.Held.Ref, d.Replacing()
	if d.Departure == policy.Destroy || d.Settings.AllowsLoss || replacing.Rules.Contents != nil || !kinds.BuiltIn(ref.GroupKind().Group) || !replacing.LosesData() {
		return nil
	}
	return removal.Loss{What: fmt.Sprintf(`%s leaves the bundle, and may hold data. An override with deletion_policy = "keep" leaves it in place, `+
		`also for another resource to take with ownership = "adopt".`, ref)}.Refusal()
}

// checkReplacement makes the checks of deleting an object that refuses its change.
func (d departure) checkReplacement(ctx context.Context) error {
	survey, err := d.ask(ctx)
	if err != nil {
		return err
	}
	// The steps of these would not show that they are lost.
	inside := d.engine.Run.Inside(survey.Contents(), func(steps run.Steps) bool { return steps.Plans(policy.None, policy.Update) })
	if inside.Count > 0 {
		return fmt.Errorf("replacing it would delete objects that the configuration still declares: %s. Take those out, apply, and add them again", inside)
	}
	return survey.Judge(ctx)
}

// obstacleToReplacing says why a live object may not be deleted for a change that it refuses, and what to do, or returns "".
func (o Object) obstacleToReplacing(live tree.Object) string {
	request, replacing := o.removal(), o.Replacing()
	replacing.Object = live
	switch why := request.WhyStays(live); {
	case !replacing.MayReplace() && replacing.Rules.SafeToOrphan && replacing.Allowed == nil:
		return apply.AllowReplacement + ` With deletion_policy = "orphan" it is replaced too, and its pods and claims stay.`
	case !replacing.MayReplace():
		return apply.AllowReplacement
	case o.Settings.Keeps():
		return `With deletion_policy = "keep" the object is never deleted, whatever replace_on_immutable says. Undo the change, or delete the object yourself.`
	case o.Held.Settings.Keeps():
		return `With the deletion_policy and ownership that are in state, this resource never deletes its object, whatever replace_on_immutable says. ` +
			`Apply another deletion_policy or ownership first.`
	case why != "":
		return fmt.Sprintf("It is never deleted, because %s. Undo the change, or end that first.", why)
	case request.Foreign(live) != "":
		return request.Foreign(live) + " So it is not deleted. To replace it, remove the resource from state and import the object."
	}
	return ""
}
