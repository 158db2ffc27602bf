package step

import (
	"cmp"
	"context"
	"fmt"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// Leaving returns the step for an object that is no longer declared, without any check. The deletion
// of a patch removes only its fields.
func (o Object) Leaving() Step {
	return Step{Action: policy.Decide(policy.Facts{Exists: !o.Held.Gone, Kept: o.removal().Deletion == removal.Keep})}
}

// planLeaving holds a deletion against the run's other steps, and asks the gate what it would do.
func (e *Engine) planLeaving(ctx context.Context, o Object, c Circumstances) (Plan, error) {
	plan, h := Plan{Step: o.Leaving()}, o.Held
	if !c.Second && !e.Run.Applying.Load() {
		// An earlier plan may have left that, and never been applied.
		forgetPromise(h.UID)
	}
	if h.Gone {
		return plan, nil
	}
	if plan.Action == policy.Delete && !o.Held.Settings.Keeps() && e.spares(ctx, o) {
		plan.Action = policy.Leave
	}
	planned := o.planned(plan.Action)
	planned.MakesWay, planned.Contents = c.MakesWay, o.contents()
	e.Run.Record(h.Ref, planned)
	e.matchHandover(ctx, h.Ref)
	if plan.Action != policy.Delete || isPromised(h.UID) {
		return plan, nil
	}
	request, err := e.removal(ctx, o)
	if err == nil && planned.GivesUp() {
		err = cmp.Or(e.checkVacated(ctx, o), e.checkPruning(ctx, o))
	}
	if err != nil || isPromised(h.UID) {
		return plan, err
	}
	return plan, e.gate.Ask(ctx, request)
}

// checkPruning applies allow_data_loss to a claim or a volume that leaves a bundle.
func (e *Engine) checkPruning(ctx context.Context, o Object) error {
	ref := o.Held.Ref
	rules := kinds.For(ref.GroupKind())
	if !o.Pruned || rules.Contents != nil || !kinds.BuiltIn(ref.GroupKind().Group) || !rules.HoldsData(o.Held.Manifest) ||
		o.Settings.DataLoss == removal.Allow || e.isTakenOver(ctx, ref) {
		return nil
	}
	what := fmt.Sprintf(`%s leaves the bundle, and would be deleted with its data. An override with deletion_policy = "keep" leaves it in place.`, ref)
	return o.Settings.DataLoss.Judge(ctx, removal.Loss{Object: ref, What: what})
}

// obstacleToReplacing says why a live object may not be deleted for a change that it refuses, and what to do, or returns "".
func (o Object) obstacleToReplacing(live tree.Object) string {
	request := o.removal()
	switch {
	case !o.Settings.Policy.MayReplace(kinds.For(request.Ref.GroupKind()), live):
		return apply.AllowReplacement
	case o.Settings.Keeps():
		return `With deletion_policy = "keep" the object is never deleted, whatever replace_on_immutable says. Undo the change, or delete the object yourself.`
	case request.HeedsKeep && kinds.HasKeepAnnotation(live):
		return "It has the annotation helm.sh/resource-policy: keep, and so is never deleted. Undo the change, or remove that annotation first."
	case !request.Deletes():
		return `With the deletion_policy and ownership that are in state, this resource never deletes its object, whatever replace_on_immutable says. ` +
			`Apply another deletion_policy or ownership first.`
	case request.Foreign(live) != "":
		return request.Foreign(live) + " So it is not deleted. To replace it, remove the resource from state and import the object."
	}
	return ""
}
