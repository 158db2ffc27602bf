// Package removal is the one gate through which every deletion goes: a destroy,
// a replacement and a bundle's pruning. A plan asks it the same questions
// without deleting: is the object ours, may this resource delete, and what goes with it?
package removal

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
)

var propagation = map[Policy]metav1.DeletionPropagation{
	Background: metav1.DeletePropagationBackground,
	Foreground: metav1.DeletePropagationForeground,
	Orphan:     metav1.DeletePropagationOrphan,
}

// A Gate deletes the objects of one run.
type Gate struct {
	Applier apply.Applier
}

// Ask looks for a plan at what a removal would meet. It warns if the removal would leave the object alone,
// and returns nil if nothing else would go with it. It reads the cluster only for a namesake, and for a
// kind that contains other objects.
func (g Gate) Ask(ctx context.Context, request Request) (*Survey, error) {
	if request.IsPatch() || !request.Namesake && kinds.For(request.Ref.GroupKind()).Contents == nil {
		return nil, nil
	}
	t, live, err := g.Applier.Cluster.Find(ctx, request.Ref)
	if live == nil {
		return nil, target.UnlessUnknown(err)
	}
	request.Confirm = nil
	if ours, err := request.isOurs(ctx, live); !ours {
		return nil, err
	}
	survey, err := g.survey(ctx, t, request, live, true)
	if err != nil {
		return nil, err
	}
	if !g.Applier.Run.Applying.Load() {
		survey.awaitPlans(ctx)
	}
	return survey, nil
}

// Remove deletes an object and returns once it is gone. For a patch it removes only the patch's fields.
func (g Gate) Remove(ctx context.Context, request Request) error {
	lingering, err := g.Begin(ctx, request)
	if err != nil {
		return err
	}
	return lingering.UntilGone(ctx)
}

// A Lingering object is deleted but not gone yet. The zero value is gone.
type Lingering struct {
	object cluster.Object
	live   tree.Object
}

// Begin is [Gate.Remove] without the wait.
func (g Gate) Begin(ctx context.Context, request Request) (Lingering, error) {
	var lingering Lingering
	err := g.Applier.Patiently(ctx, request.Ref, request.Timeout, func() error {
		t, live, err := g.Applier.Cluster.Find(ctx, request.Ref)
		if lingering = (Lingering{object: t.Object}); live != nil {
			lingering.live, err = g.remove(ctx, t, request, live)
		}
		return err
	})
	return lingering, err
}

// Leave lets go of an object, which stays in the cluster.
func (g Gate) Leave(request Request) {
	g.Applier.Run.Record(request.Ref, run.Step{Action: policy.Leave, Done: true, UID: request.UID, Patch: request.IsPatch()})
}

// stillHolds reports whether a live object is still the resource's own. The caller has locked it.
func (g Gate) stillHolds(ctx context.Context, request Request, live tree.Object) (bool, error) {
	ref, isPatch := kinds.RefOf(live), request.IsPatch()
	if g.Applier.Run.Steps(ref.Identity()).Wrote(func(w run.Step) bool {
		return w.UID == kinds.UID(live) && (w.Manager == request.Writing.Manager || !w.Patch && !isPatch)
	}) {
		report.Progress(ctx, fmt.Sprintf("Leaving %s, which another resource of this apply has taken over", ref))
		return false, nil
	}
	return request.isOurs(ctx, live)
}

// remove returns the object if it is deleted but not gone yet.
func (g Gate) remove(ctx context.Context, t target.Target, request Request, live tree.Object) (tree.Object, error) {
	defer g.Applier.Run.Lock(t.Ref)()
	mask.ConcealFreeText(ctx, live)
	if request.Conceal != nil {
		request.Conceal(ctx, live)
	}
	switch holds, err := g.stillHolds(ctx, request, live); {
	case !holds:
		return nil, err
	case request.IsPatch():
		return nil, unpatch(ctx, t, request, live)
	case request.WhyStays(live) != "":
		report.Warn(ctx, report.Warning{Summary: t.Ref.String() + " stays in the cluster", Detail: fmt.Sprintf("It is not deleted, because %s.", request.WhyStays(live))})
		g.Leave(request)
		return nil, nil
	}
	uid := kinds.UID(live)
	if err := g.checkLoss(ctx, t, request, live); err != nil {
		return nil, err
	}
	err := t.Object.Delete(ctx, uid, propagation[request.Deletion])
	// A conflict is a failed precondition, or a namespace that is already on its way out.
	if reason := cluster.Reason(err); err != nil && reason != cluster.Absent && reason != cluster.NoNamespace &&
		reason != cluster.ObjectConflict && !isKindGone(err) {
		return nil, err
	}
	if _, live, err = g.Applier.Cluster.Find(ctx, t.Ref); kinds.UID(live) != uid {
		return nil, err
	}
	return live, err
}

// checkLoss checks at apply what a deletion would take along. A refusal is tried again for a short
// while, because another resource of this apply may be about to delete those objects.
func (g Gate) checkLoss(ctx context.Context, t target.Target, request Request, live tree.Object) error {
	survey, err := g.survey(ctx, t, request, live, false)
	if err != nil {
		return err
	}
	if err = survey.Judge(ctx); err != nil && survey.unchecked == "" {
		return apply.NeedsDestroy.Missing(err)
	}
	return err
}

func isKindGone(err error) bool {
	absence, notServed := errors.AsType[*cluster.NotServedError](err)
	return notServed && len(absence.Served) == 0
}

// UntilGone waits for the object's finalizers.
func (l Lingering) UntilGone(ctx context.Context) error {
	if l.live == nil {
		return nil
	}
	_, err := wait.Until(ctx, l.object, l.live, func(live tree.Object) (string, error) {
		if kinds.UID(live) != kinds.UID(l.live) {
			return "", nil
		}
		return "its deletion, which is held up by " + kinds.HeldUpBy(live), nil
	})
	if _, timedOut := errors.AsType[*wait.TimeoutError](err); timedOut {
		return &report.Noted{Err: err, Note: "It stays in state. Check that the controllers which remove its finalizers are running, or raise timeouts.delete, and run again."}
	}
	return err
}
