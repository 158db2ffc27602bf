package execute

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// namespaceManager is not the bundle's, so that no later adoption takes the label for drift.
const namespaceManager = "terraform-create-namespace"

// makeNamespace leaves no trace in state, so nothing deletes the Namespace. Other bundles may be in it.
func (x *Executor) makeNamespace(ctx context.Context, _ operation.Stage) error {
	ref := kinds.Ref{APIVersion: "v1", Kind: kinds.Namespace.Kind, Name: x.set.Config.Namespace}
	t, live, err := x.steps.Cluster.Find(report.Muted(ctx), ref)
	// Whoever has rights in one namespace alone may not read it. If it is missing, the writes say so.
	if live != nil || apierrors.IsForbidden(err) {
		return nil
	}
	if err == nil {
		// Helm gives it this label, and network policies select by it.
		namespace := ref.Stub()
		tree.At("metadata", "labels", "name").Set(namespace, ref.Name)
		_, err = t.Object.Create(ctx, namespace, cluster.WriteOptions{Manager: namespaceManager})
	}
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("cannot create the namespace %s, as create_namespace asks: %w", ref.Name, err)
	}
	return nil
}
