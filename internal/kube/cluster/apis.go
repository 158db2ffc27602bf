package cluster

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
)

// APIs returns all that the cluster serves, as group/version and as group/version/Kind. Of a group that does not
// answer it returns the versions only.
func (c *Client) APIs(ctx context.Context) ([]string, error) {
	return call(ctx, c, operation{action: "list the APIs"}, func(ctx context.Context) (apis []string, err error) {
		groups, lists, err := discovery.NewDiscoveryClient(c.rest).ServerGroupsAndResourcesWithContext(ctx)
		if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
			return nil, err
		}
		for _, group := range groups {
			apis = append(apis, metav1.ExtractGroupVersions(&metav1.APIGroupList{Groups: []metav1.APIGroup{*group}})...)
		}
		for _, list := range lists {
			for _, resource := range list.APIResources {
				apis = append(apis, list.GroupVersion+"/"+resource.Kind)
			}
		}
		return apis, nil
	})
}
