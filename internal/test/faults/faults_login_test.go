package faults

import (
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

// execProvider logs in with credential.json, and hangs for as long as there is a file "jam".
const execProvider = `
provider "kubernetes" {
  host                   = %q
  cluster_ca_certificate = %q
  exec {
    api_version = "client.authentication.k8s.io/v1"
    command     = "sh"
    args        = ["-c", "while [ -e jam ]; do touch jammed; sleep 1; done; cat credential.json"]
  }
}`

// issue sets the token that the login command prints, from any goroutine.
func (s *faultScene) issue(token string) {
	s.leave("credential.json", fmt.Sprintf(`{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": %q}}`, token))
}

func (s *faultScene) leave(name, content string) {
	if err := os.WriteFile(s.Path(name), []byte(content), 0o600); err != nil {
		s.t.Error(err)
	}
}

// expireAt has the provider log in by a command, whose first token is good only
// while the proxy vouches for it. From a phase on, the server refuses that one.
func (s *faultScene) expireAt(p runPhase, title string, then func()) {
	s.approach(p, oneConfigMap)
	s.Setenv("KUBE_CONFIG_PATH", "")
	s.Write("exec.tf", fmt.Sprintf(execProvider, s.proxy.URL, s.Cluster.CA.PEM))
	s.issue("short-lived")

	var expired atomic.Bool
	expire := func() { expired.Store(true); s.issue(s.Cluster.Token); then() }
	s.inject(title, p.name, s.rule(p, "it", 1, faultproxy.Doing(expire, faultproxy.Pass)))
	s.proxy.Inject(faultproxy.Rule{Fault: func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if !expired.Load() {
			r.Header.Set("Authorization", "Bearer "+s.Cluster.Token)
		}
		server.ServeHTTP(w, r)
	}})
}

func expiredCredential(t *testing.T, table *faultTable) {
	acceptance.NeedTime(t)
	table.atEachPhase(t, acceptance.Terraform, func(s *faultScene, p runPhase) {
		s.expireAt(p, "expired exec credential", func() {})
		s.survive()
	})
}

// hungLogin presses Ctrl-C. Package cluster tests on a fake clock what happens if nobody does.
func hungLogin(t *testing.T, table *faultTable) {
	acceptance.NeedTime(t)
	table.atEachPhase(t, acceptance.Terraform, func(s *faultScene, p runPhase) {
		s.expireAt(p, "hung login command, Ctrl-C", func() { s.leave("jam", "") })
		s.interruptAt(p, func() bool {
			_, err := os.Stat(s.Path("jammed"))
			return err == nil
		})
		check(s.t, os.Remove(s.Path("jam")))
		s.heal()
		s.survive()
	})
}
