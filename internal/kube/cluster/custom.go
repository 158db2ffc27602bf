package cluster

import (
	"context"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// groupsAtOnce bounds the groups that [Client.EachCustom] reads side by side.
const groupsAtOnce = 8

// EachCustom calls visit, one call at a time, with the custom objects that deleting a namespace would
// delete. It passes over a group that may not be listed, or that does not answer soon.
func (c *Client) EachCustom(ctx context.Context, namespace string, visit func(tree.Object)) error {
	groups, err := c.groups(ctx)
	if err != nil {
		return err
	}
	var readers errgroup.Group
	var visiting sync.Mutex
	readers.SetLimit(groupsAtOnce)
	for _, name := range slices.DeleteFunc(slices.Collect(maps.Keys(groups)), kinds.BuiltIn) {
		readers.Go(func() error {
			for _, kind := range c.deletableKinds(report.Muted(ctx), groups[name]) {
				brief, cancel := context.WithTimeout(report.Muted(ctx), inContact.firstTry)
				_ = c.Each(brief, kind, Query{Namespace: namespace}, func(object tree.Object) error {
					visiting.Lock()
					defer visiting.Unlock()
					visit(object)
					return nil
				})
				cancel()
			}
			return nil
		})
	}
	_ = readers.Wait() // None fails.
	return nil
}

// deletableKinds returns each namespaced kind of a group once. What cannot be deleted, as the metrics of Pods, is not stored either.
func (c *Client) deletableKinds(ctx context.Context, versions []schema.GroupVersion) (found []Kind) {
	ctx, cancel := context.WithTimeout(ctx, suggestionWait)
	defer cancel()
	for _, gv := range versions {
		var list metav1.APIResourceList
		_ = c.getJSON(ctx, pathOf(gv), &list)
		list.APIResources = slices.DeleteFunc(list.APIResources, func(resource metav1.APIResource) bool {
			isFound := slices.ContainsFunc(found, func(kind Kind) bool { return kind.Kind == resource.Kind })
			return isFound || !resource.Namespaced || !slices.Contains(resource.Verbs, "delete")
		})
		found = append(found, kindsOf(gv, list)...)
	}
	return found
}
