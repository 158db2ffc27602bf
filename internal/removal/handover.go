package removal

import (
	"context"
	"time"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/run"
	"terraform-provider-kubernetes/internal/tree"
)

// HandOver takes the place of the delete of a replacement whose successor may
// be the same object, or could not be tried out. The create then goes on with
// the object, or [Gate.AfterCreate] deletes it once its successor exists.
func (g Gate) HandOver(ctx context.Context, request Request, successor run.Successor) error {
	t, live, err := g.Applier.Cluster.Find(ctx, request.Ref)
	if live == nil {
		return err
	}
	if ours, err := request.isOurs(ctx, live); !ours {
		return err
	}
	request.UID, request.Confirm = kinds.UID(live), nil
	// If the apply ends before the create, the object is in no state. The stamp lets the next run's create find it.
	patch := tree.Object{}
	kinds.UIDPath.Set(patch, request.UID)
	kinds.StampPath.Set(patch, string(kinds.HandedOver))
	if _, err := t.Object.Merge(report.Muted(ctx), patch, request.Writing.Manager); err != nil {
		return &report.Noted{Err: err, Note: "It had to be marked for its replacement to go on with. It is not deleted, and stays in state."}
	}
	g.Applier.Run.Object(t.Ref).HandedUID.Set(request.UID)
	g.Applier.Run.Handovers.Add(run.Handover{
		Object: t.Ref, Successor: successor, Remove: func(ctx context.Context) error { return g.Remove(ctx, request) },
	})
	return nil
}

// siblingGrace lets the other creates of one for_each arrive. A new instance that
// was planned too late to be counted could otherwise pass for one that is about to claim its object.
const siblingGrace = 2 * time.Second

// AfterCreate deletes the objects that were handed over and have turned out not
// to be wanted. The new object is sound, so a failure here is only a warning.
func (g Gate) AfterCreate(ctx context.Context, created kinds.Ref) {
	handovers := &g.Applier.Run.Handovers
	if !handovers.AnyUnwanted() {
		return
	}
	cluster.Sleep(ctx, siblingGrace)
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
				"A resource that is created under its name goes on with it. If none will be, delete it with kubectl.",
		})
	}
}
