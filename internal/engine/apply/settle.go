package apply

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// UntilUsable waits until others can build on a written object, as they can on a CRD that is served. It
// returns the object as last seen, also after an error.
func (w *Writer) UntilUsable(ctx context.Context, written tree.Object) (tree.Object, error) {
	return following(written, func() (tree.Object, error) { return w.untilUsable(ctx, written) })
}

// following returns the last version of a written object that a wait has seen. Not even a panic may
// keep that out of state.
func following(written tree.Object, follow func() (tree.Object, error)) (live tree.Object, err error) {
	err = report.Recovering(func() error {
		live, err = follow()
		return err
	})
	if kinds.UID(live) != kinds.UID(written) {
		return written, err
	}
	return live, err
}

// Await follows a written object until spec holds. If it mayFinish, it is done once it has deleted itself.
func (w *Writer) Await(ctx context.Context, written tree.Object, spec wait.Spec, mayFinish bool) (tree.Object, error) {
	return following(written, func() (tree.Object, error) {
		last, err := wait.For(ctx, w.Target.Object, written, wait.Request{Spec: spec, Schema: w.Target.Kind.Schema, Hidden: w.Change.Hidden()})
		if last == nil && mayFinish && !wait.Failed(err) {
			return nil, nil
		}
		return last, err
	})
}

func (w *Writer) untilUsable(ctx context.Context, written tree.Object) (tree.Object, error) {
	rules := w.Target.Kind.Rules
	if rules.Lacks == nil {
		return written, nil
	}
	live, err := wait.Until(ctx, w.Target.Object, written, func(live tree.Object) (string, error) {
		if kinds.UID(live) != kinds.UID(written) {
			return "", errors.New("it was written, but the cluster deleted it before it was ready. Check that what it refers to exists")
		}
		return rules.Lacks(live)
	})
	if err != nil || rules.Defines == nil {
		return live, err
	}
	for _, kind := range rules.Defines(live) {
		if err := untilServed(ctx, w.Target.Object.Client, kind); err != nil {
			return live, err
		}
	}
	w.run.WroteDefinition(live)
	return live, nil
}

func untilServed(ctx context.Context, client *cluster.Client, kind schema.GroupVersionKind) error {
	for pacer := cluster.NewPacer(); ; {
		client.Forget(kind)
		_, err := client.Kind(ctx, kind)
		if cluster.Reason(err) != cluster.NoKind {
			return err
		}
		report.Progress(ctx, fmt.Sprintf("Waiting for the cluster to serve %s in %s", kind.Kind, kind.GroupVersion()))
		if !pacer.Pause(ctx) {
			return fmt.Errorf("it is established, but the cluster does not serve %s in %s yet. Run again, with a longer timeout", kind.Kind, kind.GroupVersion())
		}
	}
}
