package lifecycle

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// isUnconfirmed reports whether the resource's create was cut short, so that it may or may not have
// taken effect. An empty uid in object marks that. Private state cannot, because Terraform may send
// none to the delete of a tainted resource.
func (r *Resource) isUnconfirmed() bool { return kinds.UIDPath.Get(r.Outputs.Joined()) == "" }

// confirm reports whether live is the object in state. Only an unconfirmed create puts that in doubt.
func (e *Engine) confirm(ctx context.Context, prior *Resource, live tree.Object) (bool, error) {
	if !prior.isUnconfirmed() {
		return true, nil
	}
	w, err := e.applier.Prepare(ctx, prior.request(prior))
	if err != nil {
		return false, err
	}
	created, err := w.Created(ctx, live)
	switch {
	case err != nil:
		return false, &report.Noted{Err: err, Note: "Its create was interrupted, and this dry run was needed to find out whether that create made the object. " +
			"If you know that it did, remove the resource from state and import it."}
	case created:
		return true, nil
	case prior.Memory.Successor != nil && prior.Memory.Successor.Uninformed && ownership.LedgerOf(live).Has(w.Change.Roles().Ours):
		// Only private state knows what manifest_wo has sent.
		return false, errors.New("its create was interrupted, and only a refresh can find out whether that create made the object. Run again without -refresh=false")
	}
	report.Warn(ctx, report.Warning{
		Summary: w.Target.Ref.String() + " is not what Terraform sent",
		Detail: "Terraform's attempt to create it was interrupted, and someone else has created or changed it since. It is left alone. " +
			apply.ImportAdvice(w.Target.Ref),
	})
	return false, nil
}
