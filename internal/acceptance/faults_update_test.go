package acceptance

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-kubernetes/internal/faultproxy"
)

const reverting = "field_manager { revert_manual_edits = true }"

// withEntry is configMapHCL with one more entry in data.
func withEntry(name, entry string, more ...string) string {
	return strings.Replace(configMapHCL(name, "one", more...), `by = "us"`, `by = "us", `+entry, 1)
}

func (s *faultScene) wantData(name, key, want string) {
	s.t.Helper()
	if got := s.Live("configmap/"+name, ".data."+key); got != want {
		s.t.Errorf("%s has %s = %q, want %q", name, key, got, want)
	}
}

// updateCutShort stops updates at points where state and cluster disagree in ways that are no drift.
func updateCutShort(t *testing.T, table *faultTable) {
	s := table.scene(t, Terraform, SharedCluster(t))
	s.Config(configMapHCL("undone", "one") + configMapHCL("secret", "one") + configMapHCL("reverted", "one", reverting))
	s.Apply()
	s.write("reverted", "kubectl-edit", map[string]string{"extra": "by hand"})

	others := withEntry("secret", `word = sensitive("private-one")`, `sensitive_fields = ["data.word"]`) + configMapHCL("reverted", "one", reverting)
	s.Config(withEntry("undone", `extra = "by mistake"`) + others)
	var held atomic.Int32
	hold := doing(func() { held.Add(1) }, faultproxy.Stall)
	s.inject("cut short, change undone", "update", writeOf("undone", faultproxy.Afterwards(hold)))
	s.inject("cut short, sensitive field added", "update", writeOf("secret", faultproxy.Afterwards(hold)))
	afterTransfer := writeOf("reverted", hold)
	afterTransfer.Skip = 1
	s.inject("cut short after a transfer", "update", afterTransfer)
	s.interrupt(func() bool { return held.Load() == 3 }, "apply", "-auto-approve")

	s.Config(configMapHCL("undone", "one") + others)
	if plan := s.Succeed("plan").Printed(); strings.Contains(plan, "private-one") || !strings.Contains(plan, `- extra = "by mistake"`) {
		t.Errorf("the plan prints the secret, or hides a removal: %s", plan)
	}
	s.survive()
	s.wantData("undone", "extra", "")
	s.wantData("reverted", "extra", "")
	s.wantData("secret", "word", "private-one")
}

// writeOnlyCutShort loses the one update that was to send a value, which no refresh can miss.
func writeOnlyCutShort(t *testing.T, table *faultTable) {
	s := table.scene(t, Terraform, SharedCluster(t))
	s.Config(withEntry("it", `word = "old"`))
	s.Apply()
	s.Config(configMapHCL("it", "one", `manifest_wo = { data = { word = "new" } }`))
	injection := s.inject("cut short, write-only value unsent", "update", writeOf("it", faultproxy.Stall))
	s.interrupt(func() bool { return injection.Hits() > 0 }, "apply", "-auto-approve")
	s.survive()
	s.wantData("it", "word", "new")
}

// lostTransfer has the repeat of a transfer lose a race, which must not pass for a finished update.
func lostTransfer(t *testing.T, table *faultTable) {
	s := table.scene(t, Terraform, SharedCluster(t))
	s.Config(configMapHCL("it", "one", reverting))
	s.Apply()
	s.write("it", "kubectl-edit", map[string]string{"extra": "by hand"})
	overtake := func() { s.write("it", "operator", map[string]string{"seen": "yes"}) }
	s.inject("transfer lost and overtaken", "update", writeOf("it", doing(overtake, faultproxy.Status(http.StatusServiceUnavailable))))
	s.survive()
	s.wantData("it", "extra", "")
}
