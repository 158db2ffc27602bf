package acceptance

import (
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-kubernetes/internal/faultproxy"
)

var oneConfigMap = map[string]string{"it": ""}

func interruptions(t *testing.T, table *faultTable) {
	ForEachCLI(t, func(t *testing.T, cli CLI) {
		if cli != Terraform {
			NeedTime(t)
		}
		t.Parallel()
		table.atEachPhase(t, cli, func(s *faultScene, p runPhase) {
			s.approach(p, oneConfigMap)
			var held atomic.Bool
			hold := doing(func() { held.Store(true) }, faultproxy.Stall)
			if !p.waits {
				hold = faultproxy.Afterwards(hold)
			}
			injection := s.inject("Ctrl-C", p.name, s.rule(p, "it", 0, hold))
			if p.applying {
				s.interrupt(held.Load, "apply", "-auto-approve")
			} else {
				// While the apply command plans, it does not pass Ctrl-C on to providers.
				s.interrupt(held.Load, "plan")
			}
			// A provider that sat out the stall would have gone on to ask again.
			if injection.Hits() != 1 {
				s.t.Errorf("%d requests followed Ctrl-C", injection.Hits()-1)
			}
			s.heal()
			s.survive()
		})
	})
}

const execProvider = `
provider "kubernetes" {
  host                   = %q
  cluster_ca_certificate = %q
  exec {
    api_version = "client.authentication.k8s.io/v1"
    command     = "cat"
    args        = ["credential.json"]
  }
}`

func expiredCredential(t *testing.T, table *faultTable) {
	NeedTime(t)
	table.atEachPhase(t, Terraform, func(s *faultScene, p runPhase) {
		issue := func(token string) {
			credential := fmt.Appendf(nil, `{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": %q}}`, token)
			if err := os.WriteFile(s.Path("credential.json"), credential, 0o600); err != nil {
				s.t.Error(err)
			}
		}
		s.approach(p, oneConfigMap)
		s.Setenv("KUBE_CONFIG_PATH", "")
		s.Write("exec.tf", fmt.Sprintf(execProvider, s.proxy.URL, s.Cluster.CA.PEM))

		// The first token is good only while the proxy vouches for it. After
		// that the server refuses it, and the command has a new one.
		var expired atomic.Bool
		issue("short-lived")
		expire := func() { expired.Store(true); issue(s.Cluster.Token) }
		s.inject("expired exec credential", p.name, s.rule(p, "it", 1, doing(expire, faultproxy.Pass)))
		s.proxy.Inject(faultproxy.Rule{Fault: func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if !expired.Load() {
				r.Header.Set("Authorization", "Bearer "+s.Cluster.Token)
			}
			server.ServeHTTP(w, r)
		}})
		s.survive()
	})
}

// restarts take turns on a cluster of their own.
func restarts(t *testing.T, table *faultTable) {
	NeedTime(t)
	cluster := FreshCluster(t)
	for _, p := range runPhases {
		t.Run(p.name, func(t *testing.T) { restartAt(table.scene(t, Terraform, cluster), p) })
	}
}

func restartAt(s *faultScene, p runPhase) {
	// A plan sits out half a minute, less than a restart may take on a loaded machine.
	const shortOutage = 20 * time.Second
	s.approach(p, oneConfigMap)
	outage := make(chan time.Duration, 1)
	crash := doing(func() {
		s.Cluster.StopAPIServer()
		go func(stopped time.Time) {
			if err := s.Cluster.StartAPIServer(s.t.Context()); err != nil {
				s.t.Error(err)
			}
			outage <- time.Since(stopped)
		}(time.Now())
	}, faultproxy.ResetConnection)
	if !p.waits {
		crash = faultproxy.Afterwards(crash)
	}
	injection := s.inject("API server restart", p.name, s.rule(p, "it", 1, crash))
	result := s.Try("apply", "-auto-approve")
	if injection.Hits() == 0 {
		s.t.Fatalf("the apply did not get as far as the restart:\n%s", result.Stderr)
	}
	lasted := <-outage
	s.audit()
	switch {
	case result.Code == exitOK:
		s.NoChanges()
	case p.applying || lasted < shortOutage:
		s.t.Fatalf("the apply did not outlast an outage of %s:\n%s", lasted, result.Stderr)
	default:
		s.survive()
	}
}
