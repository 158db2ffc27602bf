package acceptance

import (
	"regexp"
	"testing"
)

// These waits upset a whole cluster, so they take turns on one of their own.
func TestWaitsThatNeedTheirOwnCluster(t *testing.T) {
	t.Parallel()
	cluster := FreshCluster(t)
	ForEachCLIGivenTime(t, func(t *testing.T, cli CLI) {
		t.Run("across a restart", func(t *testing.T) { waitAcrossARestart(t, NewWorkspace(t, cli, cluster)) })
		t.Run("for an APIService", func(t *testing.T) { waitForAnAPIService(t, NewWorkspace(t, cli, cluster)) })
	})
}

func waitAcrossARestart(t *testing.T, w *Workspace) {
	w.Config(`
resource "kubernetes_manifest" "it" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "order", namespace = var.ns } }
  object_fields = ["data.receipt"]
  wait { fields = { "data.receipt" = "*" } }
  timeouts { create = "5m" }
}
output "receipt" { value = kubernetes_manifest.it.object.data.receipt }`)
	apply := w.Start("apply", "-auto-approve")

	w.Kubectl("wait", "configmap/order", "--for=create")
	check(t, w.Cluster.RestartAPIServer(t.Context()))
	w.Kubectl("patch", "configmap/order", "--patch", `{"data":{"receipt":"paid"}}`)
	if result := apply.Wait(); result.Code != ExitOK {
		t.Fatalf("the apply failed: %s", result.Printed())
	}
	if got := w.Output("receipt"); got != "paid" {
		t.Errorf("the receipt is %q", got)
	}
	w.NoChanges()
}

func waitForAnAPIService(t *testing.T, w *Workspace) {
	w.Config(`
variable "backed" { default = false }
resource "kubernetes_manifest" "it" {
  manifest = {
    apiVersion = "apiregistration.k8s.io/v1"
    kind       = "APIService"
    metadata   = { name = "v1.${var.ns}.example.com" }
    spec = {
      group                = "${var.ns}.example.com"
      version              = "v1"
      groupPriorityMinimum = 1000
      versionPriority      = 1
      service              = var.backed ? { name = "missing", namespace = var.ns } : null
    }
  }
  wait { ready = true }
  timeouts { create = var.backed ? "` + shortTimeout + `" : "2m" }
}
output "available" { value = kubernetes_manifest.it.object.status.conditions[0].status }`)
	w.Converge()
	if got := w.Output("available"); got != "True" {
		t.Errorf("Available is %q", got)
	}
	w.Destroy()

	w.Var("backed", "true")
	printed := w.Fail("apply", "-auto-approve").Printed()
	if !regexp.MustCompile(`Timed out waiting .*Available is False: ServiceNotFound`).MatchString(printed) {
		t.Errorf("the error does not say why the APIService is unavailable: %s", printed)
	}
	w.Destroy()
}
