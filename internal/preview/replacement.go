package preview

import (
	"context"
	"fmt"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A Replacement is an update that only a new object can take.
type Replacement struct {
	Writer    *apply.Writer
	Immutable *apply.ImmutableError
	Live      tree.Object
	// Removal is the deletion of the old object, by the arguments in state.
	Removal removal.Request
	// Keeps means that the configuration has deletion_policy = "keep".
	Keeps bool
}

// Check returns an error unless the old object may be deleted. Both state and configuration must allow that.
func (r Replacement) Check() error {
	switch {
	case !r.Writer.Change.Policy.MayReplace(r.Writer.Target.Kind.Rules, r.Live):
		return apply.WithRemedy(r.Immutable, apply.AllowReplacement)
	case r.Keeps:
		return apply.WithRemedy(r.Immutable, `With deletion_policy = "keep" the object is never deleted, whatever replace_on_immutable says. `+
			`Undo the change, or delete the object yourself.`)
	case !r.Removal.Deletes():
		return apply.WithRemedy(r.Immutable, `With the deletion_policy and ownership that are in state, this resource never deletes its object, whatever replace_on_immutable says. `+
			`Apply another deletion_policy or ownership first.`)
	case r.Removal.Foreign(r.Live) != "":
		return apply.WithRemedy(r.Immutable, r.Removal.Foreign(r.Live)+" So it is not deleted. To replace it, remove the resource from state and import the object.")
	}
	return nil
}

// Warn says why the object is replaced, since neither CLI can point at a field inside a dynamic value.
func (r Replacement) Warn(ctx context.Context) {
	remedy := "To forbid that, set replace_on_immutable = false."
	if aftermath := r.Writer.Target.Kind.Rules.Aftermath; aftermath != nil {
		remedy += " " + aftermath(r.Immutable.Fields)
	}
	WarnOfReplacement(ctx, r.Writer.Target.Ref, apply.WithRemedy(r.Immutable, remedy).Error())
}

// WarnOfReplacement says why an object will be replaced.
func WarnOfReplacement(ctx context.Context, ref kinds.Ref, why string) {
	report.Warn(ctx, report.Warning{Summary: ref.String() + " will be replaced", Detail: why})
}

// WarnOfRisk announces that an update which could not be tried out may delete the object and create it again.
func WarnOfRisk(ctx context.Context, ref kinds.Ref, fields tree.Paths) {
	detail := fmt.Sprintf("%s cannot change in place, and this plan cannot tell yet whether it has to. If the server refuses the update for that reason, "+
		"the apply deletes the object and creates it again. To forbid that, set replace_on_immutable = false.", fields)
	if aftermath := kinds.For(ref.GroupKind()).Aftermath; aftermath != nil {
		detail += " If it is replaced: " + aftermath(fields)
	}
	report.Warn(ctx, report.Warning{Summary: ref.String() + " may be replaced", Detail: detail})
}
