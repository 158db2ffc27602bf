package benchmark

import (
	"context"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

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
	patience      = 2 * time.Minute
	// idleRequests is more than a cluster at rest makes in one pollInterval.
	idleRequests = 5
)

// A site is a cluster on which cells take turns.
type site struct {
	*testcluster.Cluster
	admin *rest.RESTClient
	// token logs in as the contenders' account.
	token   string
	hasCRDs bool
	// leftovers are what the last cell made, as kubectl names them.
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
		return s.requests(t)[contenderName] > 0
	})
	return s
}

// installCRDs adds the 29 CRDs that stand for those of a cluster in use.
func (s *site) installCRDs(t *testing.T, w *acceptance.Workspace) {
	if s.hasCRDs {
		return
	}
	w.Write("crds.json", encodeStream(crdsOf(t, "kube-prometheus", "gateway-api", "metallb")))
	w.Kubectl("create", "--filename=crds.json")
	w.Kubectl("wait", "--for=condition=Established", "--filename=crds.json")
	// The server builds a kind's storage on its first use.
	kinds := w.Kubectl("get", "--filename=crds.json", "--output=custom-columns=:.metadata.name", "--no-headers")
	w.Kubectl("get", strings.Join(strings.Fields(kinds), ","))
	s.hasCRDs = true
}

func (s *site) removeLeftovers(w *acceptance.Workspace) {
	if len(s.leftovers) > 0 {
		w.Kubectl(append([]string{"delete", "--ignore-not-found"}, s.leftovers...)...)
		s.leftovers = nil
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
	last := s.requests(t).total()
	await(t, "the cluster to be quiet", func() bool {
		before := last
		last = s.requests(t).total()
		return last-before <= idleRequests
	})
}

// requestCounts holds how many requests the server has taken, by FlowSchema.
type requestCounts map[string]int

var requestMetric = regexp.MustCompile(`apiserver_flowcontrol_dispatched_requests_total\{flow_schema="([^"]*)".*\} (.+)`)

func (s *site) requests(t *testing.T) requestCounts {
	metrics := s.get(t, "/metrics", "text/plain")
	counts := requestCounts{}
	for _, match := range requestMetric.FindAllStringSubmatch(string(metrics), -1) {
		count, err := strconv.ParseFloat(match[2], 64)
		check(t, err)
		counts[match[1]] += int(count)
	}
	return counts
}

func (counts requestCounts) total() (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

func await(t *testing.T, what string, done func() bool) {
	err := wait.PollUntilContextTimeout(t.Context(), pollInterval, patience, false, func(context.Context) (bool, error) { return done(), nil })
	if err != nil {
		t.Fatalf("waiting for %s: %v", what, err)
	}
}
