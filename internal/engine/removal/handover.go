package removal

import (
	"context"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// HandOver is called in place of the delete of a replacement, if the new object may have the same name
// or could not be tried out. It leaves the object in the cluster. The create then takes it over, or
// creates another one, after which [Gate.AfterCreate] deletes the old one.
func (g Gate) HandOver(ctx context.Context, request Request, successor run.Successor) error {
	uid, err := g.release(ctx, request)
	if uid == "" {
		return err
	}
	request.UID, request.Confirm, request.Namesake = uid, nil, false
	g.Applier.Run.Handovers.Add(run.Handover{Object: request.Ref, Successor: successor, Remove: func(ctx context.Context) error {
		ctx, cancel := apply.WithTimeout(ctx, request.Timeout)
		defer cancel()
		return g.Remove(ctx, request)
	}})
	return nil
}

// release stamps the object, and returns its uid unless it is gone or someone else's already. If the apply
// ends before the create, the object is in no state, and the stamp lets the next run's create find it.
func (g Gate) release(ctx context.Context, request Request) (string, error) {
	defer g.Applier.Run.Lock(request.Ref)()
	t, live, err := g.findHeld(ctx, request)
	if live == nil {
		return "", err
	}
	if err := restamp(ctx, t, live, string(kinds.HandedOver), request.Writing.Manager); err != nil {
		return "", &report.Noted{Err: err, Note: "The provider could not annotate the object so that its replacement can take it over. It is not deleted, and stays in state."}
	}
	g.Applier.Run.Record(t.Ref, run.Step{Action: policy.Leave, Done: true, UID: kinds.UID(live), HandedOver: true})
	return kinds.UID(live), nil
}

// AfterCreate deletes the objects that were handed over and have turned out not
// to be wanted. The new object is sound, so a failure here is only a warning.
func (g Gate) AfterCreate(ctx context.Context, created kinds.Ref) {
	handovers := &g.Applier.Run.Handovers
	if !handovers.AnyUnwanted() {
		return
	}
	// A new instance that was planned too late to be counted completes the count early, while another is
	// still about to take its object back.
	g.Applier.Run.Await(ctx, nil)
	for _, handover := range handovers.TakeUnwanted() {
		if err := handover.Remove(ctx); err != nil {
			report.Warn(ctx, report.Warning{
				Summary: handover.Object.String() + " has been replaced, but could not be deleted",
				Detail:  report.Capitalised(report.Sentence(err.Error())) + "\n\nIt is no longer in state. Delete it with kubectl, or import it.",
			})
		}
	}
	report.About(ctx, created.String())
}

// AfterFailedCreate names the objects that are left over because their successor could not be created.
func (g Gate) AfterFailedCreate(ctx context.Context, manifest tree.Object) {
	for _, handover := range g.Applier.Run.Handovers.Awaiting(manifest) {
		report.Warn(ctx, report.Warning{
			Summary: handover.Object.String() + " was not deleted",
			Detail: "Its replacement could not be created, so it stays in the cluster, but it is no longer in state. " +
				"A resource that creates an object of that name will take it over. If you plan none, delete it with kubectl.",
		})
	}
}
