package acceptance

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/test/faultproxy"
)

func wantRequests(t *testing.T, requests faultproxy.Requests, want []string) {
	t.Helper()
	var got []string
	for _, request := range requests {
		got = append(got, request.String())
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("requests (-want +got):\n%s", diff)
	}
}

// clusterIDPath is read once in a run, for the cluster's id.
const clusterIDPath = "/api/v1/namespaces/kube-system"

func TestEmptyPlanReadsEachObjectOnce(t *testing.T) {
	t.Parallel()
	w := NewWorkspace(t, Terraform, SharedCluster(t))
	w.DefineWidgets(WidgetKind{Schema: "type: object"})
	w.Config(`
resource "kubernetes_manifest" "it" {
  count    = 20
  manifest = { apiVersion = "v1", kind = ["ConfigMap", "Secret"][count.index % 2], metadata = { name = "it-${count.index}", namespace = var.ns } }
}`)
	w.Apply()
	want := []string{"GET /api/v1", "GET /openapi/v3/api/v1", "GET " + clusterIDPath}
	for i := range 20 {
		want = append(want, fmt.Sprintf("GET /api/v1/namespaces/%s/%s/it-%d", w.Namespace, []string{"configmaps", "secrets"}[i%2], i))
	}
	proxy := w.Proxy()
	w.NoChanges()
	// The CRD costs nothing until it is used.
	wantRequests(t, proxy.Requests(), want)

	w.Write("gadget.tf", GadgetHCL)
	w.Apply()
	proxy.Reset()
	w.NoChanges()
	widgets := "/apis/" + w.Widgets().GroupVersion().String()
	wantRequests(t, proxy.Requests(), append(want, "GET "+widgets, "GET /openapi/v3"+widgets, "GET "+widgets+"/namespaces/"+w.Namespace+"/widgets/gadget"))
}

// namingBlocks are the ways to make the provider ask for a name in a namespace.
var namingBlocks = map[string]string{
	"resource": `resource "kubernetes_manifest" "it%[1]d" {
  manifest = { apiVersion = "v1", kind = "Secret", metadata = { namespace = %[2]q, name = %[3]q } }
}`,
	"data source": `data "kubernetes_resource" "it%[1]d" {
  api_version = "v1"
  kind        = "Secret"
  metadata {
    namespace = %[2]q
    name      = %[3]q
  }
}`,
	"typed data source": `data "kubernetes_secret_v1" "it%[1]d" {
  metadata {
    namespace = %[2]q
    name      = %[3]q
  }
}`,
	"import": `import {
  to = kubernetes_manifest.it%[1]d
  id = "apiVersion=v1,kind=Secret,namespace=%[2]s,name=%[3]s"
}
resource "kubernetes_manifest" "it%[1]d" {
  manifest = { apiVersion = "v1", kind = "Secret", metadata = { name = "it" } }
}`,
}

func TestNamesNeverChangeThePath(t *testing.T) {
	t.Parallel()
	for name, block := range namingBlocks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := NewWorkspace(t, Terraform, SharedCluster(t))
			proxy := w.Proxy()
			plan := func(names ...string) (Result, faultproxy.Requests) {
				var hcl strings.Builder
				for i, name := range names {
					fmt.Fprintf(&hcl, block+"\n", 2*i, w.Namespace, name)
					fmt.Fprintf(&hcl, block+"\n", 2*i+1, name, "it")
				}
				w.Config(hcl.String())
				proxy.Reset()
				return w.Try("plan"), proxy.Requests().Where(isAboutObjects)
			}

			refused := []string{"it/status", "../configmaps/it", "..", ".", "it%2Fstatus", "%2E%2E"}
			result, requests := plan(refused...)
			wantRequests(t, requests, nil)
			if count := len(regexp.MustCompile(`" may not (be|contain) '`).FindAllString(result.Printed(), -1)); count != 2*len(refused) {
				t.Errorf("%d names are refused, want %d:\n%s", count, 2*len(refused), result.Stderr)
			}

			// Some kinds allow these characters, so the server is asked.
			_, requests = plan("it?watch=1#top")
			// An object whose namespace does not exist is also tried out in the default one.
			requests = slices.DeleteFunc(requests, faultproxy.All(faultproxy.IsDryRun, faultproxy.Path("/api/v1/namespaces/default/secrets")))
			wantPaths(t, requests,
				"/api/v1/namespaces/"+w.Namespace+"/secrets/it%3Fwatch=1%23top", "/api/v1/namespaces/it%3Fwatch=1%23top/secrets/it")
		})
	}
}

func isAboutObjects(r faultproxy.Request) bool {
	return r.Path != "/api/v1" && r.Path != "/openapi/v3/api/v1"
}

// wantPaths requires requests for all of the paths and no other, and none of them a watch.
func wantPaths(t *testing.T, requests faultproxy.Requests, want ...string) {
	t.Helper()
	var got []string
	for _, request := range requests {
		got = append(got, request.Path)
	}
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, slices.Compact(got)); diff != "" {
		t.Errorf("paths (-want +got):\n%s", diff)
	}
	wantRequests(t, requests.Where(faultproxy.IsWatch), nil)
}
