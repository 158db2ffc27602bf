package wait

import (
	"context"
	"slices"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// awaitsFirstConsumer reports whether a claim is unbound only because no pod uses it yet.
func awaitsFirstConsumer(ctx context.Context, client *cluster.Client, claim tree.Object) bool {
	if !isUnassigned(claim) {
		return false
	}
	ctx, cancel := overtime(ctx)
	defer cancel()
	if !bindsLate(ctx, client, claim) {
		return false
	}
	ref := kinds.RefOf(claim)
	// No pod starts before its claims are bound.
	pending := cluster.Query{Namespace: ref.Namespace, FieldSelector: "status.phase=Pending"}
	return !slices.ContainsFunc(listCore(ctx, client, "Pod", pending), func(pod tree.Object) bool {
		return slices.ContainsFunc(listAt(pod, tree.At("spec", "volumes")), func(volume any) bool {
			return tree.Text(volume, "persistentVolumeClaim", "claimName") == ref.Name
		})
	})
}

// isUnassigned holds for a pending claim that has neither a volume nor a node to make one for.
func isUnassigned(claim tree.Object) bool {
	return tree.Text(claim, "status", "phase") == "Pending" && tree.Text(claim, "spec", "volumeName") == "" &&
		tree.Text(claim, "metadata", "annotations", "volume.kubernetes.io/selected-node") == ""
}

// bindsLate asks the claim's class. Who has rights only in a namespace learns it from the claim's events.
func bindsLate(ctx context.Context, client *cluster.Client, claim tree.Object) bool {
	const mode = "WaitForFirstConsumer"
	name := tree.Text(claim, "spec", "storageClassName")
	if name == "" {
		return false
	}
	class, err := get(ctx, client, kinds.Ref{APIVersion: "storage.k8s.io/v1", Kind: "StorageClass", Name: name})
	if err != nil {
		return len(eventsAbout(ctx, client, claim, "reason", mode)) > 0
	}
	return class["volumeBindingMode"] == mode
}
