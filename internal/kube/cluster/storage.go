package cluster

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"terraform-provider-kubernetes/internal/tree"
)

// A Listing is what discovery says about a kind at one version.
type Listing struct {
	Served bool
	// StorageVersionHash stands for the version in which the server stores what is written now.
	StorageVersionHash string
}

// Listing asks discovery about a kind. It uses no cache, and so can follow a change of a CRD.
func (c *Client) Listing(ctx context.Context, kind Kind) (Listing, error) {
	var list metav1.APIResourceList
	if err := c.getJSON(ctx, pathOf(kind.GroupVersion()), &list); err != nil && Reason(err) != NoKind {
		return Listing{}, err
	}
	for _, resource := range list.APIResources {
		if resource.Name == kind.Resource {
			return Listing{Served: true, StorageVersionHash: resource.StorageVersionHash}, nil
		}
	}
	return Listing{}, nil
}

// TryManagedFields asks what [Object.SetManagedFields] would give. It writes nothing.
func (o Object) TryManagedFields(ctx context.Context, live tree.Object, entries []any, manager string) (tree.Object, error) {
	metadata := tree.Object{"resourceVersion": tree.Text(live, "metadata", "resourceVersion"), "managedFields": entries}
	options := metav1.PatchOptions{FieldManager: manager, DryRun: []string{metav1.DryRunAll}}
	return o.patch(ctx, types.MergePatchType, tree.Object{"metadata": metadata}, options)
}

// PatchStatus merges fields into the status subresource, unless the object has
// changed since it was read as live.
func (o Object) PatchStatus(ctx context.Context, live, fields tree.Object, manager string) (tree.Object, error) {
	metadata := tree.Object{"resourceVersion": tree.Text(live, "metadata", "resourceVersion")}
	data, err := encodeBody(tree.Object{"metadata": metadata, "status": fields})
	if err != nil {
		return nil, err
	}
	return o.write(ctx, "patch the status of", func(ctx context.Context, r dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return r.Patch(ctx, o.Ref.Name, types.MergePatchType, data, metav1.PatchOptions{FieldManager: manager}, "status")
	})
}
