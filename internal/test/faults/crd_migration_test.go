package faults

import (
	"fmt"
	"sync/atomic"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

const migratedDefinition = `
resource "kubernetes_manifest" "crd" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1", kind = "CustomResourceDefinition", metadata = { name = "widgets.${var.ns}.example.com" }
    spec = {
      group = "${var.ns}.example.com", scope = "Namespaced", names = { kind = "Widget", plural = "widgets" }
      versions = [{ name = %q, served = true, storage = true, schema = { openAPIV3Schema = { type = "object", x-kubernetes-preserve-unknown-fields = true } } }]
    }
  }
}`

// TestMigrationIsResumed presses Ctrl-C just after each write of a migration in turn, and has the next apply finish it.
func TestMigrationIsResumed(t *testing.T) {
	t.Parallel()
	for skipped, write := range []string{"both versions", "an object", "the stored versions", "the new version alone"} {
		t.Run(write, func(t *testing.T) {
			if skipped != 1 {
				acceptance.NeedTime(t)
			}
			t.Parallel()
			s := (&faultTable{outcomes: map[string]map[string]string{}}).scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
			group := s.Widgets().Group
			s.Config(fmt.Sprintf(migratedDefinition, "v1alpha1"))
			s.Apply()
			s.Write("widget.yaml", fmt.Sprintf("{apiVersion: %s/v1alpha1, kind: Widget, metadata: {name: theirs}, spec: {size: 3}}", group))
			uid := s.Kubectl("apply", "--server-side", "--filename=widget.yaml", "--output=jsonpath={.metadata.uid}")

			s.Config(fmt.Sprintf(migratedDefinition, "v1"))
			var held atomic.Bool
			hold := faultproxy.Afterwards(faultproxy.Doing(func() { held.Store(true) }, faultproxy.Stall))
			s.proxy.Inject(faultproxy.Rule{When: faultproxy.IsWrite, Skip: skipped, Times: 1, Fault: hold})
			s.interrupt(held.Load, "apply", "-auto-approve")
			s.survive()

			versions := s.Live("crd/widgets."+group, ".status.storedVersions[*]") + " " + s.Live("crd/widgets."+group, ".spec.versions[*].name")
			if got := s.Live("widgets.v1."+group+"/theirs", ".metadata.uid"); got != uid || versions != "v1 v1" {
				t.Errorf("the object's uid went from %s to %s, and the stored and declared versions are %s", uid, got, versions)
			}
		})
	}
}
