package removal

import (
	"context"
	"time"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// markTime is short, because keeping an object must also work in a cluster that does not answer. It is a
// deadline and no lack of patience, which would make the run's other requests give up too.
const markTime = 10 * time.Second

// MarkKept notes on an object that a manifest has kept it, so that no later run deletes its Namespace unasked.
// Only a bystander needs that, since data stops such a deletion anyway. A failure is only a warning.
func (g Gate) MarkKept(ctx context.Context, request Request) {
	if request.IsPatch() || !kinds.IsBystander(request.Ref.GroupKind()) {
		return
	}
	defer g.Applier.Run.Lock(request.Ref)()
	brief, cancel := context.WithTimeout(report.Muted(ctx), markTime)
	defer cancel()
	t, live, err := g.findHeld(brief, request)
	if live != nil {
		err = restamp(brief, t, live, string(ownership.StampOf(live))+kinds.KeptSuffix, intent.DefaultManager)
	}
	if target.UnlessUnknown(err) != nil && cluster.Reason(err) != cluster.Absent {
		report.Warn(ctx, report.Warning{
			Summary: "Cannot annotate " + request.Ref.String(),
			Detail:  report.Capitalised(report.Sentence(err.Error())) + " It stays in the cluster, but will not stop the deletion of its Namespace.",
		})
	}
}

// findHeld returns a live object only if it is still the resource's own. The caller has locked it.
func (g Gate) findHeld(ctx context.Context, request Request) (target.Target, tree.Object, error) {
	t, live, err := g.Applier.Cluster.Find(ctx, request.Ref)
	if live == nil {
		return t, nil, err
	}
	if holds, err := g.stillHolds(ctx, request, live); !holds {
		return t, nil, err
	}
	return t, live, nil
}

func restamp(ctx context.Context, t target.Target, live tree.Object, stamp, manager string) error {
	patch := tree.Object{}
	kinds.UIDPath.Set(patch, kinds.UID(live))
	kinds.StampPath.Set(patch, stamp)
	_, err := t.Object.Merge(report.Muted(ctx), patch, manager)
	return err
}
