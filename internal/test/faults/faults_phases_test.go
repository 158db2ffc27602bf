package faults

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

// A runPhase is a part of an apply, with a change of configuration that leads through it.
type runPhase struct {
	name string
	// from and to are a ConfigMap's text before and after. Empty means that it is not declared.
	from, to string
	// requests picks those of the phase, once skip of them have passed.
	requests faultproxy.Match
	skip     int
	// applying means that the second of a run's two provider processes does the work.
	applying, waits bool
}

var runPhases = []runPhase{
	{name: "refresh", from: "one", to: "one", requests: faultproxy.IsGet},
	{name: "plan", from: "one", to: "two", requests: faultproxy.IsDryRun},
	{name: "create", to: "one", requests: faultproxy.IsWrite, applying: true},
	{name: "update", from: "one", to: "two", requests: faultproxy.IsWrite, applying: true},
	// A wait both watches and polls. The first read is the create's.
	{name: "wait", to: "one", requests: isRead, skip: 1, applying: true, waits: true},
	{name: "delete", from: "one", requests: faultproxy.IsWrite, applying: true},
}

func isRead(r faultproxy.Request) bool { return r.Method == http.MethodGet }

// atEachPhase runs a test in a scene of its own for each phase, in parallel.
func (table *faultTable) atEachPhase(t *testing.T, cli acceptance.CLI, test func(*faultScene, runPhase)) {
	for _, p := range runPhases {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			test(table.scene(t, cli, acceptance.SharedCluster(t)), p)
		})
	}
}

func (table *faultTable) atEachPhaseOfEachCLI(t *testing.T, test func(*faultScene, runPhase)) {
	acceptance.ForEachCLIGivenTime(t, func(t *testing.T, cli acceptance.CLI) {
		t.Parallel()
		table.atEachPhase(t, cli, test)
	})
}

// approach readies the scene so that the next apply takes some ConfigMaps
// through a phase. Each has a name, and more for its resource's block.
func (s *faultScene) approach(p runPhase, resources map[string]string) {
	configure := func(text string) {
		var hcl strings.Builder
		for name, more := range resources {
			if p.waits {
				more += "\n" + `wait { fields = { "data.receipt" = "paid" } }`
			}
			if text != "" {
				hcl.WriteString(acceptance.ConfigMapHCL(name, text, more))
			}
		}
		s.Config(hcl.String())
	}
	if p.from != "" {
		configure(p.from)
		s.Apply()
	}
	configure(p.to)
}

// rule aims a fault at one ConfigMap's requests in a phase. What a wait is for
// happens as the fault strikes, so that the broken request is the one to miss it.
func (s *faultScene) rule(p runPhase, name string, times int, fault faultproxy.Fault) faultproxy.Rule {
	if p.waits {
		fault = faultproxy.Doing(func() { s.pay(name) }, fault)
	}
	return faultproxy.Rule{When: faultproxy.All(faultproxy.Named(name), p.requests), Skip: p.skip, Times: times, Fault: fault}
}

func (s *faultScene) pay(name string) {
	s.write(name, "cashier", map[string]string{"receipt": "paid"})
}

// heal ends all faults. From now on every wait gets what it is for.
func (s *faultScene) heal() {
	s.proxy.Reset()
	s.proxy.Inject(faultproxy.Rule{When: faultproxy.IsWatch, Fault: func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		s.pay(strings.TrimPrefix(r.URL.Query().Get("fieldSelector"), "metadata.name="))
		server.ServeHTTP(w, r)
	}})
}
