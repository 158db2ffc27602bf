package faults

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/test/testcluster"
)

func emptyJSON(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, "{}") // A client that has gone needs no answer.
}

// falseAbsence has an object, or its kind, seem gone to a refresh and to a delete.
func falseAbsence(t *testing.T, table *faultTable) {
	const unlisted = `lists the API v1, but does not say which kinds`
	page, status := faultproxy.Page(http.StatusNotFound), faultproxy.Status(http.StatusNotFound)
	for title, test := range map[string]struct {
		rule faultproxy.Rule
		says string
	}{
		"404 for everything":       {faultproxy.Rule{Fault: page}, `not a working Kubernetes API server`},
		"404 for a whole group":    {faultproxy.Rule{When: faultproxy.Under("/api/v1"), Fault: page}, unlisted},
		"404 that names no object": {faultproxy.Rule{When: faultproxy.Named("it"), Fault: status}, `without saying that the object is missing`},
		"empty discovery":          {faultproxy.Rule{When: faultproxy.Path("/api/v1"), Fault: emptyJSON}, unlisted},
		"lasting failed discovery": {
			faultproxy.Rule{When: faultproxy.Path("/api/v1"), Fault: faultproxy.Status(http.StatusServiceUnavailable)}, `could not get /api/v1`,
		},
	} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
			s.declare("it")
			s.Apply()
			for phase, args := range map[string][]string{"refresh": {"-refresh-only"}, "delete": {"-destroy", "-refresh=false"}} {
				s.inject(title, phase, test.rule)
				acceptance.WantError(t, s.suffer(args...), "it", test.says)
				s.proxy.Reset()
			}
			s.NoChanges()
		})
	}
}

const doomedNamespace = `
resource "kubernetes_manifest" "it" {
  manifest = { apiVersion = "v1", kind = "Namespace", metadata = { name = "${var.ns}-doomed" } }
  timeouts { delete = "10s" }
}`

// unlistedNamespace has the list of a Namespace's Secrets fail after the plan. A kept one could be among them.
func unlistedNamespace(t *testing.T, table *faultTable) {
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	s.Config(doomedNamespace)
	s.Apply()
	s.Succeed("plan", "-destroy", "-out=destroy")
	secrets := faultproxy.Path("/api/v1/namespaces/" + s.Namespace + "-doomed/secrets")
	s.inject("lasting 503 for a Namespace's contents", "delete", faultproxy.Rule{When: secrets, Fault: faultproxy.Status(http.StatusServiceUnavailable)})
	if result := s.suffer("destroy"); !strings.Contains(result.Printed(), "Could not list secrets") {
		t.Errorf("the error does not name the list:\n%s", result.Stderr)
	}
	if deletes := s.proxy.Requests().Where(func(r faultproxy.Request) bool { return r.Method == http.MethodDelete }); len(deletes) > 0 {
		t.Errorf("it has sent %v", deletes)
	}
	s.proxy.Reset()
	s.Succeed("destroy", "-auto-approve")
}

const deadAPIService = `
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.%[1]s.example.com}
spec: {group: %[1]s.example.com, version: v1, groupPriorityMinimum: 1000, versionPriority: 1, service: {name: missing, namespace: %[1]s}}
`

// deadGroup needs a cluster of its own, as a dead APIService stops namespaces from being deleted.
func deadGroup(t *testing.T, table *faultTable) {
	acceptance.NeedTime(t)
	s := table.scene(t, acceptance.Terraform, acceptance.FreshCluster(t))
	s.Write("dead.yaml", fmt.Sprintf(deadAPIService, s.Namespace))
	s.Kubectl("create", "--filename=dead.yaml")
	s.Kubectl("wait", "--for=condition=Available=False", "--filename=dead.yaml")
	s.declare("it")
	s.survive()

	// One at a time, so that nothing else shows the server at work while the dead group is tried.
	s.inject("dead APIService in another group", "plan", faultproxy.Rule{When: faultproxy.Under("/apis/" + s.Widgets().Group), Fault: faultproxy.Pass})
	s.declare("it", "a", "b", "c", "x", "y", "z")
	s.Write("gadget.tf", acceptance.GadgetHCL)
	result := s.Fail("plan", "-parallelism=1")
	acceptance.WantError(t, result, "gadget", `could not get /apis/\S+ at .* Check that the cluster is up`)
	if count := strings.Count(result.Stderr, "Error: "); count != 1 {
		t.Errorf("got %d errors:\n%s", count, result.Stderr)
	}
	s.Write("gadget.tf", "")
	s.survive()
}

// fiftyObjects share no group, and so no request.
const fiftyObjects = `
resource "kubernetes_manifest" "it" {
  count    = 50
  manifest = { apiVersion = "g${count.index}.example.com/v1", kind = "Widget", metadata = { name = "it" } }
}`

// cliWorkers is how many objects Terraform works on at once.
const cliWorkers = 10

func faultsAtFirstContact(t *testing.T, table *faultTable) {
	for title, fault := range map[string]faultproxy.Fault{
		"stall at first contact": faultproxy.Stall,
		"503 at first contact":   faultproxy.Status(http.StatusServiceUnavailable),
	} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
			s.inject(title, "plan", faultproxy.Rule{Fault: fault})
			s.failForFifty(`could not get /apis/\S+ at https://\S+ .*(did not answer in time|Service Unavailable)`)
			asked := map[string]bool{}
			for _, request := range s.proxy.Requests().Where(faultproxy.Under("/apis/")) {
				asked[request.Path] = true
			}
			if len(asked) > cliWorkers {
				t.Errorf("%d objects were tried", len(asked))
			}
		})
	}
	t.Run("refused", func(t *testing.T) {
		t.Parallel()
		s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
		defer func() { table.add("refusal at first contact", "plan", !t.Failed()) }()
		port, err := testcluster.FreePort()
		check(t, err)
		s.Connect(testcluster.Access{URL: "https://" + testcluster.Loopback(port)})
		s.failForFifty(`connection refused. Check that the cluster is up`)
	})
}

// failForFifty requires that only the first objects sit through a fault. Package
// cluster tests on a fake clock how long that takes.
func (s *faultScene) failForFifty(pattern string) {
	s.t.Helper()
	s.Config(fiftyObjects)
	result := s.Fail("plan")
	acceptance.WantError(s.t, result, "it", pattern)
	if spared := strings.Count(result.Printed(), "which is still down"); spared < 50-cliWorkers {
		s.t.Errorf("only %d objects were spared the wait:\n%s", spared, result.Stderr)
	}
}

func TestRefusalsSayWhoWasRefusedWhat(t *testing.T) {
	t.Parallel()
	w := acceptance.NewWorkspace(t, acceptance.Terraform, acceptance.SharedCluster(t))
	w.Config(acceptance.ConfigMapHCL("it", "one"))
	w.Apply()

	const wrongToken = "not-a-token-0451"
	w.Connect(testcluster.Access{Token: wrongToken})
	result := w.Fail("plan")
	acceptance.WantError(t, result, "it", regexp.QuoteMeta(w.Cluster.URL)+` did not accept the bearer token when asked to get /api/v1 \(401`)
	if strings.Contains(result.Printed(), wrongToken) {
		t.Error("the token is printed")
	}

	w.Kubectl("create", "serviceaccount", "guest")
	w.Connect(testcluster.Access{Token: w.Token("guest")})
	acceptance.WantError(t, w.Fail("plan"), "it", `User "system:serviceaccount:\S+:guest" cannot get resource "configmaps" .* Grant that right`)
}
