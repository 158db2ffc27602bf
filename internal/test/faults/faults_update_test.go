package faults

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

const reverting = "field_manager { revert_manual_edits = true }"

// withEntry is configMapHCL with one more entry in data.
func withEntry(name, entry string, more ...string) string {
	return strings.Replace(acceptance.ConfigMapHCL(name, "one", more...), `by = "us"`, `by = "us", `+entry, 1)
}

func (s *faultScene) wantData(name, key, want string) {
	s.t.Helper()
	if got := s.Live("configmap/"+name, ".data."+key); got != want {
		s.t.Errorf("%s has %s = %q, want %q", name, key, got, want)
	}
}

// updateCutShort stops updates at points where state and cluster disagree in ways that are no drift.
func updateCutShort(t *testing.T, table *faultTable) {
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	s.Config(acceptance.ConfigMapHCL("undone", "one") + acceptance.ConfigMapHCL("secret", "one") + acceptance.ConfigMapHCL("reverted", "one", reverting))
	s.Apply()
	s.write("reverted", "kubectl-edit", map[string]string{"extra": "by hand"})

	others := withEntry("secret", `word = sensitive("private-one")`, `sensitive_fields = ["data.word"]`) + acceptance.ConfigMapHCL("reverted", "one", reverting)
	s.Config(withEntry("undone", `extra = "by mistake"`) + others)
	var held atomic.Int32
	hold := faultproxy.Doing(func() { held.Add(1) }, faultproxy.Stall)
	s.inject("cut short, change undone", "update", writeOf("undone", faultproxy.Afterwards(hold)))
	s.inject("cut short, sensitive field added", "update", writeOf("secret", faultproxy.Afterwards(hold)))
	afterTransfer := writeOf("reverted", hold)
	afterTransfer.Skip = 1
	s.inject("cut short after a transfer", "update", afterTransfer)
	s.interrupt(func() bool { return held.Load() == 3 }, "apply", "-auto-approve")

	s.Config(acceptance.ConfigMapHCL("undone", "one") + others)
	if plan := s.Succeed("plan").Printed(); strings.Contains(plan, "private-one") || !strings.Contains(plan, "does not declare data.extra") {
		t.Errorf("the plan prints the secret, or hides a removal: %s", plan)
	}
	s.survive()
	s.wantData("undone", "extra", "")
	s.wantData("reverted", "extra", "")
	s.wantData("secret", "word", "private-one")
}

// updateOutOfTime has the timeout end in the middle of a request.
func updateOutOfTime(t *testing.T, table *faultTable) {
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	s.Config(acceptance.ConfigMapHCL("it", "one"))
	s.Apply()
	s.Config(acceptance.ConfigMapHCL("it", "two", `timeouts { update = "1s" }`))
	s.inject("timeout during a request", "update", writeOf("it", faultproxy.Stall))
	acceptance.WantError(t, s.suffer(), "it", `stopped while .* the limit of 1s has passed. .* timeouts block`)
	s.proxy.Reset()
	s.Config(acceptance.ConfigMapHCL("it", "two"))
	s.survive()
}

// writeOnlyCutShort loses the one update that was to send a value, which no refresh can miss.
func writeOnlyCutShort(t *testing.T, table *faultTable) {
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	s.Config(withEntry("it", `word = "old"`))
	s.Apply()
	s.Config(acceptance.ConfigMapHCL("it", "one", `manifest_wo = { data = { word = "new" } }`))
	s.cutShort("cut short, write-only value unsent", "update", "it", instead)
	s.survive()
	s.wantData("it", "word", "new")
}

// lostTransfer has the repeat of a transfer lose a race, which must not pass for a finished update.
func lostTransfer(t *testing.T, table *faultTable) {
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	s.Config(acceptance.ConfigMapHCL("it", "one", reverting))
	s.Apply()
	s.write("it", "kubectl-edit", map[string]string{"extra": "by hand"})
	overtake := func() { s.write("it", "operator", map[string]string{"seen": "yes"}) }
	s.inject("transfer lost and overtaken", "update", writeOf("it", faultproxy.Doing(overtake, faultproxy.Status(http.StatusServiceUnavailable))))
	s.survive()
	s.wantData("it", "extra", "")
}

// lostThenRefused has an update take effect unheard, and all its repeats end in a verdict.
func lostThenRefused(t *testing.T, table *faultTable) {
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	s.declare("it")
	s.Apply()
	s.Config(acceptance.ConfigMapHCL("it", "one", `manifest_wo = { data = { word = "private-one" } }`))
	lost := s.inject("response lost, repeats refused", "update", writeOf("it", faultproxy.Afterwards(faultproxy.Abort)))
	s.proxy.Inject(writeOf("it", faultproxy.Status(http.StatusConflict)))
	isRepeat := func(r faultproxy.Request) bool { return lost.Hits() > 0 && !faultproxy.IsGet(r) }
	s.proxy.Inject(faultproxy.Rule{When: isRepeat, Fault: faultproxy.Status(http.StatusBadRequest)})
	acceptance.WantError(t, s.suffer(), "it", "Bad Request")
	s.proxy.Reset()
	s.Succeed("apply", "-refresh-only", "-auto-approve")
	if strings.Contains(s.Read("terraform.tfstate"), "private-one") {
		t.Error("state holds the write-only value")
	}
	s.survive()
}

const podTemplateHCL = `
resource "kubernetes_manifest" "it" {
  sensitive_fields = ["template.spec.containers[0].env[0].value"]
  manifest = {
    apiVersion = "v1", kind = "PodTemplate", metadata = { name = "it", namespace = var.ns }
    template   = { spec = { containers = [{ name = "app", image = "app:1", env = [%s{ name = "USER", value = "ann" }] }] } }
  }
}`

// insertionCutShort changes which item a sensitive path's index means.
func insertionCutShort(t *testing.T, table *faultTable) {
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	s.Config(fmt.Sprintf(podTemplateHCL, ""))
	s.Apply()
	s.Config(fmt.Sprintf(podTemplateHCL, `{ name = "WORD", value = sensitive("private-one") }, `))
	s.cutShort("cut short, sensitive item inserted", "update", "it", faultproxy.Afterwards)
	if printed := s.Succeed("apply", "-auto-approve").Printed(); strings.Contains(printed, "private-one") {
		t.Errorf("the secret is printed: %s", printed)
	}
	s.NoChanges()
}

// renameCutShort leaves fields with a manager that state does not name.
func renameCutShort(t *testing.T, table *faultTable) {
	patch := func(manager, text string) string {
		return acceptance.ConfigMapHCL("it", text, `ownership = "patch"`, fmt.Sprintf("field_manager { name = %q }", manager))
	}
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	s.write("it", "helm", map[string]string{"theirs": "kept"})
	s.Config(patch("old", "one"))
	s.Apply()
	for _, next := range []string{patch("old", "two"), ""} {
		s.Config(patch("new", "one"))
		s.cutShort("cut short, manager renamed", "update", "it", faultproxy.Afterwards)
		s.Config(next)
		s.Converge()
	}
	s.wantData("it", "text", "")
	s.wantData("it", "theirs", "kept")
}
