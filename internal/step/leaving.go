package step

import (
	"context"
	"fmt"

	"terraform-provider-kubernetes/internal/action"
	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/run"
	"terraform-provider-kubernetes/internal/tree"
)

// Leaving returns the step for an object that is no longer declared, without any check. The deletion
// of a patch removes only its fields.
func (o Object) Leaving() Step {
	return Step{Action: action.Decide(action.Facts{Exists: !o.Held.Gone, Kept: o.removal().Deletion == removal.Keep})}
}

// planLeaving asks the gate what a deletion would do.
func (e *Engine) planLeaving(ctx context.Context, o Object, c Circumstances) (Plan, error) {
	plan, request := Plan{Step: o.Leaving()}, o.removal()
	if c.MakesWay && plan.Action == action.Delete {
		e.Record(request.Ref, o, action.Replace)
	} else {
		e.Record(request.Ref, o, plan.Action)
	}
	if plan.Action != action.Delete {
		return plan, nil
	}
	rules := kinds.For(request.Ref.GroupKind())
	if o.Pruned && rules.Contents == nil && kinds.BuiltIn(request.Ref.GroupKind().Group) && rules.HoldsData(o.Held.Manifest) {
		what := fmt.Sprintf(`%s leaves the bundle, and would be deleted with its data. An override with deletion_policy = "keep" leaves it in place.`, request.Ref)
		if err := request.DataLoss.Judge(ctx, removal.Loss{Object: request.Ref, What: what}); err != nil {
			return plan, err
		}
	}
	return plan, e.gate.Ask(ctx, request)
}

// checkReplacement returns the refusal of an update with its remedy, unless the object may be deleted for it.
func (o Object) checkReplacement(request removal.Request, live tree.Object, refusal *apply.ImmutableError) error {
	var remedy string
	switch {
	case !o.Settings.Policy.MayReplace(kinds.For(request.Ref.GroupKind()), live):
		remedy = apply.AllowReplacement
	case o.Settings.Deletion == removal.Keep || o.Settings.Policy.Ownership == intent.Patch:
		remedy = `With deletion_policy = "keep" the object is never deleted, whatever replace_on_immutable says. Undo the change, or delete the object yourself.`
	case !request.Deletes():
		remedy = `With the deletion_policy and ownership that are in state, this resource never deletes its object, whatever replace_on_immutable says. ` +
			`Apply another deletion_policy or ownership first.`
	case request.Foreign(live) != "":
		remedy = request.Foreign(live) + " So it is not deleted. To replace it, remove the resource from state and import the object."
	default:
		return nil
	}
	return apply.WithRemedy(refusal, remedy)
}

// HandOver takes the place of a deletion that a create follows. The object stays, until that create
// has turned out not to want it.
func (e *Engine) HandOver(ctx context.Context, o Object, successor run.Successor) error {
	return e.gate.HandOver(ctx, o.removal(), successor)
}

// AfterCreate deletes what was handed over to a create and has proved unwanted. If the create has
// failed, it names what is left over.
func (e *Engine) AfterCreate(ctx context.Context, manifest tree.Object, outcome *Outcome) {
	if outcome == nil || outcome.Effect != Written && !outcome.HandedOver {
		e.gate.AfterFailedCreate(ctx, manifest)
		return
	}
	e.Run.Handovers.Created(outcome.Ref, manifest)
	e.gate.AfterCreate(ctx, outcome.Ref)
}
