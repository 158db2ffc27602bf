package acceptance

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestDataSourceListsEveryPage(t *testing.T) {
	t.Parallel()
	const total, limit = 1200, 700
	filled := NewWorkspace(t, Terraform, SharedCluster(t))
	names := createConfigMaps(t, filled, total)

	ForEachCLIGivenTime(t, func(t *testing.T, cli CLI) {
		w := NewWorkspace(t, cli, SharedCluster(t))
		w.Config(fmt.Sprintf(`
data "kubernetes_resources" "it" {
  for_each       = { all = null, limited = %d }
  api_version    = "v1"
  kind           = "ConfigMap"
  namespace      = %q
  label_selector = "counted"
  limit          = each.value
}
output "all" { value = join(" ", data.kubernetes_resources.it["all"].objects[*].metadata.name) }
output "limited" { value = join(" ", data.kubernetes_resources.it["limited"].objects[*].metadata.name) }`, limit, filled.Namespace))
		w.Apply()
		for output, want := range map[string][]string{"all": names, "limited": names[:limit]} {
			if got := w.Output(output); got != strings.Join(want, " ") {
				t.Errorf("%s: got %d names, want the first %d in order", output, len(strings.Fields(got)), len(want))
			}
		}
	})
}

func createConfigMaps(t *testing.T, w *Workspace, count int) (names []string) {
	t.Helper()
	configMaps := w.Admin().Resource(schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}).Namespace(w.Namespace)
	var group errgroup.Group
	group.SetLimit(8)
	for i := range count {
		var object unstructured.Unstructured
		object.SetName(fmt.Sprintf("item-%04d", i))
		object.SetLabels(map[string]string{"counted": "yes"})
		names = append(names, object.GetName())
		group.Go(func() error {
			_, err := configMaps.Create(t.Context(), &object, metav1.CreateOptions{})
			return err
		})
	}
	check(t, group.Wait())
	return names
}
