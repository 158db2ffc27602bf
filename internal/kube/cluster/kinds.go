package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/openapi"
)

const (
	// staleAfter lets the objects that wait for one CRD share their lookups.
	staleAfter = 200 * time.Millisecond
	// publicationDelay bounds the wait for a served kind's schema. Some
	// aggregated APIs never publish one.
	publicationDelay = 8 * time.Second
	// settlingDelay bounds the wait for the discovery documents to agree, after
	// a CRD has come or gone.
	settlingDelay = 3 * time.Second
)

// A Kind is a kind that the cluster serves.
type Kind struct {
	schema.GroupVersionKind
	// Resource is the kind's name in request paths.
	Resource   string
	Namespaced bool
	// HasStatus means that status is a subresource, which an apply cannot write.
	HasStatus bool
}

// Kind looks a kind up, or returns a [NotServedError]. It reads the discovery
// document of that group-version alone, so other groups cost nothing and
// cannot get in the way.
func (c *Client) Kind(ctx context.Context, gvk schema.GroupVersionKind) (Kind, error) {
	if err := kinds.CheckAPIVersion(gvk.GroupVersion().String()); err != nil {
		return Kind{}, err
	}
	for started, pacer := time.Now(), NewPacer(); ; {
		kind, err := c.resolve(ctx, gvk)
		if _, unsettled := errors.AsType[unsettledError](err); !unsettled || time.Since(started) > settlingDelay || !pacer.Pause(ctx) {
			return kind, err
		}
	}
}

func (c *Client) resolve(ctx context.Context, gvk schema.GroupVersionKind) (Kind, error) {
	kind, found, err := c.lookUp(ctx, gvk)
	if err != nil || found {
		return kind, err
	}
	c.Refresh(gvk)
	if kind, found, err = c.lookUp(ctx, gvk); err != nil || found {
		return kind, err
	}
	return Kind{}, inquiry{c}.explain(ctx, gvk)
}

// Refresh has what is known about a kind fetched again, unless it is fresh.
func (c *Client) Refresh(gvk schema.GroupVersionKind) {
	c.kinds.Expire(gvk.GroupVersion(), staleAfter)
	c.schemas.Expire(gvk.GroupVersion(), staleAfter)
}

// Forget drops what is known about a kind, because it has just changed.
func (c *Client) Forget(gvk schema.GroupVersionKind) {
	c.kinds.Expire(gvk.GroupVersion(), 0)
	c.schemas.Expire(gvk.GroupVersion(), 0)
}

func (c *Client) lookUp(ctx context.Context, gvk schema.GroupVersionKind) (Kind, bool, error) {
	served, err := c.kinds.Get(ctx, gvk.GroupVersion())
	at := slices.IndexFunc(served, func(kind Kind) bool { return kind.Kind == gvk.Kind })
	if at < 0 {
		return Kind{}, false, err
	}
	return served[at], true, nil
}

// discover returns nil, rather than no kinds, if the group-version has no document.
func (c *Client) discover(ctx context.Context, gv schema.GroupVersion) ([]Kind, error) {
	var list metav1.APIResourceList
	if err := c.getJSON(ctx, pathOf(gv), &list); err != nil && Reason(err) != NoKind {
		return nil, err
	}
	if list.GroupVersion == "" && len(list.APIResources) == 0 {
		return nil, nil
	}
	return kindsOf(gv, list), nil
}

// kindsOf returns each kind once. Where several resources serve one kind, as
// OpenShift's templates and processedtemplates do, it takes the most useful.
func kindsOf(gv schema.GroupVersion, list metav1.APIResourceList) []Kind {
	resources := slices.Clone(list.APIResources)
	slices.SortStableFunc(resources, func(a, b metav1.APIResource) int { return usefulness(b) - usefulness(a) })
	served, seen := []Kind{}, map[string]bool{}
	for _, resource := range resources {
		if strings.Contains(resource.Name, "/") || seen[resource.Kind] {
			continue
		}
		seen[resource.Kind] = true
		served = append(served, Kind{
			GroupVersionKind: gv.WithKind(resource.Kind),
			Resource:         resource.Name,
			Namespaced:       resource.Namespaced,
			HasStatus: slices.ContainsFunc(list.APIResources, func(other metav1.APIResource) bool {
				return other.Name == resource.Name+"/status"
			}),
		})
	}
	return served
}

// usefulness ranks a resource by the verbs that it takes. Each outweighs all that follow it.
func usefulness(resource metav1.APIResource) (rank int) {
	for _, verb := range []string{"get", "patch", "delete", "list"} {
		if rank *= 2; slices.Contains(resource.Verbs, verb) {
			rank++
		}
	}
	return rank
}

func pathOf(gv schema.GroupVersion) string {
	if gv.Group == "" {
		return "/api/" + gv.Version
	}
	return "/apis/" + gv.String()
}

// Schema returns the schema of a served kind: nil, which admits anything, if
// the cluster publishes none.
func (c *Client) Schema(ctx context.Context, kind Kind) (*openapi.Schema, error) {
	started, pacer := time.Now(), NewPacer()
	for {
		found, err := c.schemas.Schema(ctx, kind.GroupVersionKind)
		if !errors.Is(err, openapi.ErrNotPublished) {
			return found, err
		}
		if _, awaited := c.unpublished.Load(kind); awaited || time.Since(started) > publicationDelay {
			c.unpublished.Store(kind, true)
			return nil, nil
		}
		if !pacer.Pause(ctx) {
			return nil, fmt.Errorf("stopped while waiting for the schema of %s: %w", kind.Kind, context.Cause(ctx))
		}
		c.schemas.Expire(kind.GroupVersion(), staleAfter)
	}
}

// fetchOpenAPI skips the index at /openapi/v3, which grows with every CRD and
// whose hashes only serve caches that outlive a process.
func (c *Client) fetchOpenAPI(ctx context.Context, gv schema.GroupVersion) ([]byte, error) {
	path := "/openapi/v3" + pathOf(gv)
	document, err := call(ctx, c, operation{action: "get " + path}, func(ctx context.Context) ([]byte, error) { return c.fetch(ctx, path) })
	if Reason(err) == NoKind {
		return nil, nil
	}
	return document, err
}
