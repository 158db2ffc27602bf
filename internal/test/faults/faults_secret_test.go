package faults

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

// movedSecretCutShort stops updates that move a secret. State keeps the old
// manifest, and Terraform marks it by the paths of the new one.
func movedSecretCutShort(t *testing.T, table *faultTable) {
	const secret = "private-one"
	config := func(key, form string) string {
		entry := fmt.Sprintf("%s = sensitive(%q)", key, secret)
		retyped := strings.NewReplacer(", data = {", ", data = "+form+"({", entry+" }", entry+" })").
			Replace(withEntry("retyped", entry))
		return withEntry("written", entry, `sensitive_fields = ["data"]`) + withEntry("unwritten", entry) +
			strings.ReplaceAll(retyped, key+" = sensitive", "word = sensitive")
	}
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	s.Config(config("word", ""))
	s.Apply()

	s.Config(strings.ReplaceAll(config("moved", "tomap"), `"one"`, `"two"`))
	var held atomic.Int32
	hold := faultproxy.Doing(func() { held.Add(1) }, faultproxy.Stall)
	s.inject("cut short, secret moved", "update", writeOf("written", faultproxy.Afterwards(hold)))
	s.inject("cut short, secret not yet moved", "update", writeOf("unwritten", hold))
	s.inject("cut short, secret in a new form", "update", writeOf("retyped", hold))
	s.interrupt(func() bool { return held.Load() == 3 }, "apply", "-auto-approve")

	for _, result := range []acceptance.Result{s.Succeed("show"), s.Converge()} {
		if strings.Contains(result.Printed(), secret) {
			t.Errorf("the secret is printed:\n%s", result.Stdout)
		}
	}
	for _, name := range []string{"written", "unwritten"} {
		s.wantData(name, "word", "")
		s.wantData(name, "moved", secret)
	}
	s.wantData("retyped", "word", secret)
}
