package benchmark

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/testcluster"
)

const (
	// contenderName is that of the account and the FlowSchema in testdata/access.yaml.
	contenderName = "contender"
	pollInterval  = 500 * time.Millisecond
	patience      = 5 * time.Minute
	// idleRequests is more than a cluster at rest makes in one pollInterval.
	idleRequests = 5
)

// A site is a cluster on which trials take turns.
type site struct {
	*testcluster.Cluster
	admin *rest.RESTClient
	// token logs in as the contenders' account.
	token string
	// leftovers are the paths of what the last trial made.
	leftovers []string
}

func newSite(t *testing.T) *site {
	cluster := acceptance.FreshCluster(t)
	admin, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(cluster.Config()))
	check(t, err)
	s := &site{Cluster: cluster, admin: admin}

	w := acceptance.NewWorkspace(t, acceptance.Terraform, s.Cluster)
	w.Write("access.yaml", readFile(t, "testdata/access.yaml"))
	w.Kubectl("apply", "--filename=access.yaml")
	s.token = w.Token(contenderName, "--namespace=default", "--duration=24h")
	await(t, "the contenders' requests to be counted", func() bool {
		w.Kubectl("get", "--raw=/version", "--token", s.token)
		return s.served(t).requests > 0
	})
	return s
}

// newBusySite has the 29 CRDs that stand for those of a cluster in use.
func newBusySite(t *testing.T) *site {
	s := newSite(t)
	w := acceptance.NewWorkspace(t, acceptance.Terraform, s.Cluster)
	w.Write("crds.json", encodeStream(crdsOf(t, "kube-prometheus", "gateway-api", "metallb")))
	w.Kubectl("create", "--filename=crds.json")
	w.Kubectl("wait", "--for=condition=Established", "--filename=crds.json")
	// The server builds a kind's storage on its first use.
	kinds := w.Kubectl("get", "--filename=crds.json", "--output=custom-columns=:.metadata.name", "--no-headers")
	w.Kubectl("get", strings.Join(strings.Fields(kinds), ","))
	return s
}

// makeRoom removes what the last trial made, so that every contender finds the same cluster.
func (s *site) makeRoom(t *testing.T, namespace string, load workload, objects []json.RawMessage) {
	for _, path := range s.leftovers {
		if err := s.admin.Delete().AbsPath(path).Do(t.Context()).Error(); !apierrors.IsNotFound(err) {
			check(t, err)
		}
	}
	s.awaitQuiet(t)
	s.fillCaches(t)

	s.leftovers = nil
	for _, collection := range load.collections {
		s.leftovers = append(s.leftovers, strings.ReplaceAll(collection, "$NS", namespace))
	}
	for _, object := range objects {
		if metadata := metadataOf(t, object); metadata.Kind == "CustomResourceDefinition" {
			s.leftovers = append(s.leftovers, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/"+metadata.Name)
		}
	}
}

// fillCaches has the server build its OpenAPI documents, or the first contender to ask would pay for that.
func (s *site) fillCaches(t *testing.T) {
	s.get(t, "/openapi/v2", "application/com.github.proto-openapi.spec.v2@v1.0+protobuf")
	var index struct {
		Paths map[string]struct{ ServerRelativeURL string }
	}
	check(t, json.Unmarshal(s.get(t, "/openapi/v3", "application/json"), &index))
	for _, document := range index.Paths {
		s.get(t, document.ServerRelativeURL, "application/json")
	}
}

func (s *site) get(t *testing.T, uri, mediaType string) []byte {
	body, err := s.admin.Get().RequestURI(uri).SetHeader("Accept", mediaType).DoRaw(t.Context())
	check(t, err)
	return body
}

// awaitQuiet returns once the controllers have done their work.
func (s *site) awaitQuiet(t *testing.T) {
	last := s.served(t).allRequests
	await(t, "the cluster to be quiet", func() bool {
		before := last
		last = s.served(t).allRequests
		return last-before <= idleRequests
	})
}

func await(t *testing.T, what string, done func() bool) {
	err := wait.PollUntilContextTimeout(t.Context(), pollInterval, patience, false, func(context.Context) (bool, error) { return done(), nil })
	if err != nil {
		t.Fatalf("waiting for %s: %v", what, err)
	}
}
