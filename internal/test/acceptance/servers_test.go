package acceptance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform-provider-kubernetes/internal/test/faultproxy"
)

// These tests are about what real clusters add to a bare API server.

const countedConfigMaps = `
variable "number" { default = 1 }
resource "kubernetes_manifest" "it" {
  count    = var.number
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "it-${count.index}", namespace = var.ns } }
}`

func TestCreatesSideBySideUnderAQuota(t *testing.T) {
	t.Parallel()
	w := NewWorkspace(t, Terraform, SharedCluster(t))
	w.Kubectl("create", "quota", "limits", "--hard=configmaps=100")
	w.Config(countedConfigMaps)
	w.Apply("-var=number=60", "-parallelism=60")
	if made := strings.Count(w.Kubectl("get", "configmaps", "--output=name"), "/it-"); made != 60 {
		t.Errorf("%d of 60 objects exist", made)
	}
}

func TestWriteThatAdmissionHoldsIsPlanned(t *testing.T) {
	NeedTime(t)
	t.Parallel()
	w := NewWorkspace(t, Terraform, SharedCluster(t))
	w.DefineWidgets(WidgetKind{Schema: "{type: object, x-kubernetes-preserve-unknown-fields: true}"})
	w.MutateWidgets(func(map[string]any) { time.Sleep(22 * time.Second) })
	w.Kubectl("patch", "mutatingwebhookconfiguration", w.Widgets().Group, "--type=json",
		`--patch=[{"op": "replace", "path": "/webhooks/0/timeoutSeconds", "value": 30}]`)
	w.Config(`resource "kubernetes_manifest" "it" {
	  manifest = { apiVersion = "${var.ns}.example.com/v1", kind = "Widget", metadata = { name = "it", namespace = var.ns }, spec = { size = 1 } }
	}`)
	if printed := w.HasChanges().Printed(); strings.Contains(printed, "Warning") {
		t.Errorf("the dry run did not pass: %s", printed)
	}
}

func TestKindWithSeveralResourcesUsesTheOneThatCanBePatched(t *testing.T) {
	t.Parallel()
	w := NewWorkspace(t, Terraform, SharedCluster(t))
	decoys := []metav1.APIResource{
		{Name: "processedconfigmaps", Kind: "ConfigMap", Namespaced: true, Verbs: []string{"create"}},
		{Name: "configmapviews", Kind: "ConfigMap", Namespaced: true, Verbs: []string{"get", "list"}},
	}
	discovery := w.Proxy().Inject(faultproxy.Rule{When: faultproxy.Path("/api/v1"), Fault: func(out http.ResponseWriter, r *http.Request, server http.Handler) {
		answer := httptest.NewRecorder()
		r.Header.Del("Accept-Encoding")
		server.ServeHTTP(answer, r)
		var list metav1.APIResourceList
		if err := json.Unmarshal(answer.Body.Bytes(), &list); err != nil {
			t.Error(err)
		}
		list.APIResources = slices.Concat(decoys, list.APIResources)
		out.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(out).Encode(list) // A client that has gone needs no answer.
	}})
	w.Config(countedConfigMaps)
	w.Apply()
	w.Kubectl("get", "configmap", "it-0")
	if discovery.Hits() == 0 {
		t.Error("the provider never saw the other resources")
	}
}

// A default PriorityClass affects every pod, so this has a cluster of its own.
func TestDefaultPriorityClassIsReplaced(t *testing.T) {
	t.Parallel()
	w := NewWorkspace(t, Terraform, FreshCluster(t))
	for _, class := range [][2]string{{"usual", "1"}, {"usual", "2"}, {"renamed", "2"}} {
		w.Config(fmt.Sprintf(`resource "kubernetes_manifest" "it" {
			manifest = { apiVersion = "scheduling.k8s.io/v1", kind = "PriorityClass", metadata = { name = %q }, value = %s, globalDefault = true }
		}`, class[0], class[1]))
		w.Apply()
		if got := w.Live("priorityclass/"+class[0], ".value"); got != class[1] {
			t.Errorf("%s has the value %s, want %s", class[0], got, class[1])
		}
	}
}
