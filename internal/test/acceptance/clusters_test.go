package acceptance

import (
	"fmt"
	"strings"
	"testing"
)

const twoClustersConfig = `
variable "pin" { default = null }
variable "ownership" { default = "create" }
variable "upgrade" { default = false }
provider "kubernetes" { cluster_id = var.pin }
locals {
  hook = "{apiVersion: v1, kind: ConfigMap, metadata: {name: migrate, namespace: ${var.ns}, annotations: {helm.sh/hook: pre-upgrade}}}"
  farewell = "{apiVersion: v1, kind: ConfigMap, metadata: {name: farewell, namespace: ${var.ns}, annotations: {helm.sh/hook: pre-delete}}}"
  objects = { for name in ["alone", "bundled"] :
    name => { apiVersion = "v1", kind = "ConfigMap", metadata = { name = name, namespace = var.ns }, data = { from = "state" } }
  }
}
resource "kubernetes_manifest" "it" {
  manifest  = local.objects.alone
  ownership = var.ownership
}
resource "kubernetes_bundle" "it" {
  name      = var.ns
  manifests = [local.objects.bundled, local.farewell, [for hook in [local.hook] : hook if var.upgrade]]
  hooks     = "run"
  ownership = var.ownership
}`

// TestStateStaysWithItsCluster gives one state the kubeconfig of another cluster.
func TestStateStaysWithItsCluster(t *testing.T) {
	t.Parallel()
	w, other := NewWorkspace(t, Terraform, SharedCluster(t)), NewWorkspace(t, Terraform, FreshCluster(t))
	homeID, otherID := w.Live("namespace/kube-system", ".metadata.uid"), other.Live("namespace/kube-system", ".metadata.uid")
	other.CreateNamespace(w.Namespace)
	other.pointKubectlAt(w.Namespace)
	wantNamesakes := func(want string) {
		t.Helper()
		if got := other.Live("configmap/alone", ".data.from") + " " + other.Live("configmap/bundled", ".data.from"); got != want {
			t.Fatalf("the other cluster's objects are from %q, want %q", got, want)
		}
	}
	wantBothRefused := func(pattern string, args ...string) {
		t.Helper()
		result := w.Fail(args...)
		WantError(t, result, "alone", pattern)
		WantError(t, result, "bundled", pattern)
	}
	w.Config(twoClustersConfig)
	w.Apply()
	w.Var("upgrade", "true")
	w.Succeed("plan", "-out=saved")
	state := w.Read(StateFileName)

	w.Setenv("KUBE_CONFIG_PATH", other.Cluster.Kubeconfig)
	WantError(t, w.Fail("apply", "saved"), "migrate", "nothing is run in this cluster.*"+homeID)
	w.Var("upgrade", "false")
	w.Write(StateFileName, state)
	if plan := w.HasChanges().Printed(); strings.Count(plan, "This is another cluster") != 1 || strings.Contains(plan, "similar warning") {
		t.Errorf("want one warning for objects that are absent:\n%s", plan)
	}
	// A destroy must not forget what still runs in the first cluster.
	wantBothRefused("is not deleted, and stays in state", "destroy", "-auto-approve")
	w.Apply()
	wantNamesakes("state state")
	w.NoChanges()
	// State has followed, with the hook that has not run here.
	w.Succeed("destroy", "-auto-approve")
	w.Write(StateFileName, state)
	for _, name := range []string{"alone", "bundled"} {
		other.Kubectl("create", "configmap", name, "--from-literal=from=them")
	}
	wayOut := fmt.Sprintf("set cluster_id = %q", otherID)
	wantBothRefused(homeID+".*"+wayOut, "apply", "-auto-approve")
	wantBothRefused("is not deleted.*"+wayOut, "destroy", "-auto-approve", "-refresh=false")
	w.Var("pin", homeID)
	wantBothRefused("cluster_id is "+homeID+".*"+otherID, "plan")
	wantNamesakes("them them")

	w.Var("pin", otherID)
	w.Converge()
	wantNamesakes("state state")

	// An adoption goes on in the first cluster again, but deletes nothing there that it has not written.
	w.Var("ownership", "adopt")
	w.Apply()
	w.Config(strings.Replace(twoClustersConfig, "cluster_id = var.pin", "", 1))
	w.Setenv("KUBE_CONFIG_PATH", w.Cluster.Kubeconfig)
	wantBothRefused("is not deleted", "destroy", "-auto-approve")
}
