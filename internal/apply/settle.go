package apply

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/internal/wait"
)

// Settle waits until a written object is usable, as a CRD is once it is served, and then for spec
// unless that is nil. It returns the object as last seen, also after an error.
func (w *Writer) Settle(ctx context.Context, written tree.Object, spec *wait.Spec) (live tree.Object, err error) {
	// Not even a panic may keep a written object out of state.
	err = report.Recovering(func() error {
		if live, err = w.untilUsable(ctx, written); err == nil && spec != nil {
			live, err = w.Await(ctx, live, *spec)
		}
		return err
	})
	if kinds.UID(live) != kinds.UID(written) {
		return written, err
	}
	return live, err
}

// Await follows a written object until spec holds.
func (w *Writer) Await(ctx context.Context, written tree.Object, spec wait.Spec) (tree.Object, error) {
	return wait.For(ctx, w.Target.Object, written, wait.Request{Spec: spec, Schema: w.Target.Kind.Schema, Hidden: w.Change.Hidden()})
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
