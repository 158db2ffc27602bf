// Package removal is the only code that deletes an object, or takes a patch's fields off one.
package removal

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/run"
	"terraform-provider-kubernetes/internal/target"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/internal/wait"
)

// A Policy says what destroying a resource does.
type Policy string

// The values of the deletion_policy argument.
const (
	Background Policy = "background"
	Foreground Policy = "foreground"
	Orphan     Policy = "orphan"
	Keep       Policy = "keep"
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

// A Request is one object that a resource lets go of.
type Request struct {
	Ref kinds.Ref
	// UID is that of the object in state. If it is empty, any object of the name counts.
	UID      string
	Deletion Policy
	// Writing is the policy under which the object was last written.
	Writing  intent.Policy
	Baseline intent.Baseline
	// Confirm, unless nil, has the last word on whether the live object is the resource's own.
	Confirm func(ctx context.Context, live tree.Object) (bool, error)
	// Timeout is how long to wait for a missing prerequisite, or zero for its usual time.
	Timeout time.Duration
}

// Remove lets go of an object, and returns once it is gone.
func (g Gate) Remove(ctx context.Context, request Request) error {
	if request.Deletion == Keep {
		if request.Writing.Ownership != intent.Patch {
			g.Applier.Run.Object(request.Ref).KeptUID.Set(request.UID)
		}
		return nil
	}
	var t target.Target
	var lingering tree.Object
	err := g.Applier.Patiently(ctx, request.Ref, request.Timeout, func() (err error) {
		var live tree.Object
		if t, live, err = g.Applier.Cluster.Find(ctx, request.Ref); live == nil {
			return err
		}
		ours, err := request.isOurs(ctx, live)
		if ours {
			lingering, err = g.remove(ctx, t, request, live)
		}
		return err
	})
	if err != nil || lingering == nil {
		return err
	}
	return untilGone(ctx, t.Object, lingering)
}

func (r Request) isOurs(ctx context.Context, live tree.Object) (bool, error) {
	switch {
	case r.UID != "" && r.UID != kinds.UID(live):
		report.Warn(ctx, report.Warning{
			Summary: r.Ref.String() + " is no longer the object in state",
			Detail:  "The one that Terraform managed is gone. Another has been created under its name, and is left alone.",
		})
		return false, nil
	case r.Confirm != nil:
		return r.Confirm(ctx, live)
	}
	return true, nil
}

// remove returns the object if it is deleted but not gone yet.
func (g Gate) remove(ctx context.Context, t target.Target, request Request, live tree.Object) (tree.Object, error) {
	known, uid := g.Applier.Run.Object(t.Ref), kinds.UID(live)
	defer known.Lock()()
	isPatch := request.Writing.Ownership == intent.Patch
	if known.Wrote(func(w run.Write) bool {
		return w.UID == uid && (w.Manager == request.Writing.Manager || !w.Patch && !isPatch)
	}) {
		report.Progress(ctx, fmt.Sprintf("Leaving %s, which another resource of this apply has taken over", t.Ref))
		return nil, nil
	}
	if isPatch {
		return nil, unpatch(ctx, t, request, live)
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

func isKindGone(err error) bool {
	absence, notServed := errors.AsType[*cluster.NotServedError](err)
	return notServed && len(absence.Served) == 0
}

func untilGone(ctx context.Context, object cluster.Object, lingering tree.Object) error {
	_, err := wait.Until(ctx, object, lingering, func(live tree.Object) (string, error) {
		if kinds.UID(live) != kinds.UID(lingering) {
			return "", nil
		}
		return "its deletion, which is held up by " + kinds.HeldUpBy(live), nil
	})
	if _, timedOut := errors.AsType[*wait.TimeoutError](err); timedOut {
		return &report.Noted{Err: err, Note: "It stays in state. See to the controllers behind its finalizers, or raise timeouts.delete, and run again."}
	}
	return err
}
