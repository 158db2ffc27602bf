package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/internal/wait"
)

var propagation = map[DeletionPolicy]metav1.DeletionPropagation{
	Background: metav1.DeletePropagationBackground,
	Foreground: metav1.DeletePropagationForeground,
	Orphan:     metav1.DeletePropagationOrphan,
}

// Delete destroys a resource, and returns once its object is gone.
func (e *Engine) Delete(ctx context.Context, prior Resource) error {
	if prior.DeletionPolicy == Keep {
		if prior.Ownership != Patch {
			e.run.of(prior.Ref()).keptUID.Store(prior.uid())
		}
		return nil
	}
	ctx, cancel := withTimeout(ctx, prior.Timeouts.Delete)
	defer cancel()
	report.Conceal(ctx, prior.SensitiveObject)
	var t target
	var lingering tree.Object
	err := e.throughGaps(ctx, prior.Ref(), prior.Timeouts.Delete, func() (err error) {
		var live tree.Object
		if t, live, err = e.find(ctx, prior.Ref()); live == nil {
			return err
		}
		ours, err := t.isOurs(ctx, prior, live)
		if ours {
			lingering, err = t.remove(ctx, prior, live)
		}
		return err
	})
	if err != nil || lingering == nil {
		return err
	}
	return t.untilGone(ctx, lingering)
}

func (t target) isOurs(ctx context.Context, prior Resource, live tree.Object) (bool, error) {
	if uid := prior.uid(); uid == "" || uid == kinds.UID(live) {
		return t.confirms(ctx, prior, live)
	}
	report.Warn(ctx, report.Warning{
		Summary: t.Ref.String() + " is no longer the object in state",
		Detail:  "The one that Terraform managed is gone. Another has been created under its name, and is left alone.",
	})
	return false, nil
}

// remove returns the object if it is deleted but not gone yet.
func (t target) remove(ctx context.Context, prior Resource, live tree.Object) (tree.Object, error) {
	history, uid := t.history(), kinds.UID(live)
	history.writing.Lock()
	defer history.writing.Unlock()
	isPatch := prior.Ownership == Patch
	if history.wrote(func(w write) bool { return w.uid == uid && (w.manager == prior.Manager || w.whole && !isPatch) }) {
		report.Progress(ctx, fmt.Sprintf("Leaving %s, which another resource of this apply has taken over", t.Ref))
		return nil, nil
	}
	if isPatch {
		return nil, t.unpatch(ctx, prior, live)
	}
	err := t.Delete(ctx, uid, propagation[prior.DeletionPolicy])
	// A conflict is a failed precondition, or a namespace that is already on its way out.
	if reason := cluster.Reason(err); err != nil && reason != cluster.Absent && reason != cluster.NoNamespace &&
		reason != cluster.ObjectConflict && !isKindGone(err) {
		return nil, err
	}
	if _, live, err = t.engine.find(ctx, t.Ref); kinds.UID(live) != uid {
		return nil, err
	}
	return live, err
}

func isKindGone(err error) bool {
	absence, notServed := errors.AsType[*cluster.NotServedError](err)
	return notServed && len(absence.Served) == 0
}

func (t target) untilGone(ctx context.Context, lingering tree.Object) error {
	_, err := wait.Until(ctx, t.Object, lingering, func(live tree.Object) (string, error) {
		if kinds.UID(live) != kinds.UID(lingering) {
			return "", nil
		}
		return "its deletion, which is held up by " + holders(live), nil
	})
	if _, timedOut := errors.AsType[*wait.TimeoutError](err); timedOut {
		return &report.Noted{Err: err, Note: "It stays in state. See to the controllers behind its finalizers, or raise timeouts.delete, and run again."}
	}
	return err
}

// holders says what keeps a deleted object from going. A Namespace has finalizers in its spec too.
func holders(live tree.Object) string {
	var names []string
	for _, parent := range []string{"metadata", "spec"} {
		for _, place := range tree.At(parent, "finalizers").Child(tree.Every{}).Expand(live) {
			name, _ := tree.ScalarText(place.Get(live))
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "its grace period"
	}
	text := "the finalizers " + strings.Join(names, ", ")
	for _, remaining := range []string{"NamespaceContentRemaining", "NamespaceFinalizersRemaining", "NamespaceDeletionDiscoveryFailure"} {
		if condition := kinds.Condition(live, remaining); condition["status"] == "True" {
			text += " (" + tree.Text(condition, "message") + ")"
		}
	}
	return text
}
