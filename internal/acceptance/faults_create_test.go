package acceptance

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-kubernetes/internal/faultproxy"
)

// namesakes are objects that someone else creates under a name of ours. Each differs from ours in one way.
var namesakes = map[string]struct {
	manager string
	data    map[string]string
}{
	"other-manager": {"helm", map[string]string{"text": "one", "by": "us"}},
	"other-value":   {"Terraform", map[string]string{"text": "theirs", "by": "us"}},
	"more-fields":   {"Terraform", map[string]string{"text": "one", "by": "us", "more": "theirs"}},
	"fewer-fields":  {"Terraform", map[string]string{"text": "one"}},
}

func (s *faultScene) createNamesake(name string) {
	s.write(name, namesakes[name].manager, namesakes[name].data)
}

func (s *faultScene) declare(names ...string) {
	var hcl strings.Builder
	for _, name := range names {
		hcl.WriteString(configMapHCL(name, "one"))
	}
	s.Config(hcl.String())
}

func writeOf(name string, fault faultproxy.Fault) faultproxy.Rule {
	return faultproxy.Rule{When: faultproxy.All(faultproxy.Named(name), faultproxy.IsWrite), Times: 1, Fault: fault}
}

// wantNamesakesRefused requires an apply that fails for each namesake, and leaves it as it was.
func (s *faultScene) wantNamesakesRefused() {
	s.t.Helper()
	s.foreign = slices.AppendSeq(s.foreign, maps.Keys(namesakes))
	result := s.suffer()
	for name, namesake := range namesakes {
		wantError(s.t, result, name, "already exists")
		if got := s.Live("configmap/"+name, ".data.text"); got != namesake.data["text"] {
			s.t.Errorf("the text of %s has become %q", name, got)
		}
	}
}

func lostCreate(t *testing.T, table *faultTable) {
	s := table.scene(t, Terraform, SharedCluster(t))
	ours := []string{"edited", "refused"}
	s.declare(slices.AppendSeq(ours, maps.Keys(namesakes))...)
	for name := range namesakes {
		s.inject("request lost, name taken", "create", writeOf(name, doing(func() { s.createNamesake(name) }, faultproxy.Abort)))
	}
	edit := func() { s.write("edited", "kubectl-edit", map[string]string{"text": "edited"}) }
	s.inject("response lost, object edited", "create", writeOf("edited", faultproxy.Afterwards(doing(edit, faultproxy.Abort))))
	s.inject("response lost, repeat refused", "create", writeOf("refused", faultproxy.Afterwards(faultproxy.Abort)))
	s.proxy.Inject(writeOf("refused", faultproxy.Status(http.StatusForbidden)))
	s.wantNamesakesRefused()

	before := s.uids()
	s.declare(ours...)
	s.survive()
	if after := s.uids(); !maps.Equal(before, after) {
		t.Errorf("objects were replaced or deleted: %v, then %v", before, after)
	}
}

// createCutShort leaves creates in state whose outcome only the next run can find out.
func createCutShort(t *testing.T, table *faultTable) {
	s := table.scene(t, Terraform, SharedCluster(t))
	ours := []string{"done", "undone"}
	s.declare(slices.AppendSeq(ours, maps.Keys(namesakes))...)
	s.Write("hidden.tf", configMapHCL("hidden", "one", `manifest_wo = { data = { password = "hunter2" } }`))
	var held atomic.Int32
	hold := doing(func() { held.Add(1) }, faultproxy.Stall)
	for _, name := range []string{"done", "hidden"} {
		s.inject("cut short, write done", "create", writeOf(name, faultproxy.Afterwards(hold)))
	}
	s.inject("cut short, write not done", "create", writeOf("undone", hold))
	for name := range namesakes {
		s.inject("cut short, name taken", "create", writeOf(name, hold))
	}
	s.interrupt(func() bool { return int(held.Load()) == len(namesakes)+3 }, "apply", "-auto-approve")

	for name := range namesakes {
		s.createNamesake(name)
	}
	s.wantNamesakesRefused()
	s.declare(ours...)
	s.survive()
}
