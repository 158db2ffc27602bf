package acceptance

import (
	"flag"
	"fmt"
	"testing"

	"terraform-provider-kubernetes/internal/test/faultproxy"
)

var released = flag.String("released", "", "the absolute path of an earlier release, to open its state and to count its requests")

// plainBundleConfig has no hooks and one wave. Version 2 changes, adds and prunes objects.
const plainBundleConfig = `
variable "v" { type = number }
resource "kubernetes_bundle" "it" {
  name      = var.ns
  namespace = var.ns
  manifests = [
    [for i in range(10) : { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "same-${i}" } }],
    [for i in range(5) : { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "edited-${i}" }, data = { v = "${var.v}." } }],
    [for i in range(5) : { apiVersion = "v1", kind = "Secret", metadata = { name = "v${var.v}-${i}" } }],
    { apiVersion = "v1", kind = "ServiceAccount", metadata = { name = "web" } },
    { apiVersion = "rbac.authorization.k8s.io/v1", kind = "Role", metadata = { name = "web" } },
    { apiVersion = "v1", kind = "Service", metadata = { name = "web" }, spec = { ports = [{ port = 80 }] } },
    { apiVersion = "apps/v1", kind = "Deployment", metadata = { name = "web" }, spec = {
      replicas = 0
      selector = { matchLabels = { app = "web" } }
      template = { metadata = { labels = { app = "web" } }, spec = { containers = [{ name = "web", image = "web:${var.v}" }] } }
    } },
  ]
}`

// bundleLife has the commands in their order, each with the requests that the release de39608 makes for it.
var bundleLife = []struct {
	name     string
	version  int
	args     []string
	released int
	// unmarks are the read and the write that remove the mark of an unfinished create.
	unmarks int
}{
	{"install", 1, []string{"apply", "-auto-approve"}, 84, 2},
	{"empty plan", 1, []string{"plan", "-detailed-exitcode"}, 12, 0},
	{"upgrade", 2, []string{"apply", "-auto-approve"}, 100, 0},
	{"destroy", 2, []string{"destroy", "-auto-approve"}, 90, 0},
}

// TestBundleCost requires that hooks and waves cost nothing to a bundle that has none. Beyond what
// the release asked, each process of the provider may ask once for the cluster's id.
func TestBundleCost(t *testing.T) {
	t.Parallel()
	var baseline []faultproxy.Requests
	if *released != "" {
		baseline = requestsOfBundleLife(t, *released)
	}
	for i, requests := range requestsOfBundleLife(t, ProviderBinary()) {
		command := bundleLife[i]
		if baseline != nil {
			command.released = len(baseline[i])
		}
		forID := faultproxy.Path(clusterIDPath)
		allowed := command.released + command.unmarks + len(requests.Where(forID, faultproxy.FirstFew(1)))
		t.Logf("%s: %d requests, %d for the id; released: %d", command.name, len(requests), len(requests.Where(forID)), command.released)
		if len(requests) > allowed {
			t.Errorf("%s: want at most %d requests, got %v", command.name, allowed, requests)
		}
	}
}

func requestsOfBundleLife(t *testing.T, binary string) (requests []faultproxy.Requests) {
	w := NewWorkspace(t, Terraform, SharedCluster(t))
	w.Setenv(otherBuild, binary)
	w.Config(plainBundleConfig)
	proxy := w.Proxy()
	for _, command := range bundleLife {
		w.Var("v", fmt.Sprint(command.version))
		w.Succeed(command.args...)
		requests = append(requests, proxy.Requests())
		proxy.Reset()
	}
	return requests
}
