package lifecycle_test

import (
	"context"
	"errors"
	"log"
	"path/filepath"
	"testing"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/manifest/lifecycle"
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/test/testcluster"
	"terraform-provider-kubernetes/internal/tree"
)

var server *testcluster.Cluster

func TestMain(m *testing.M) {
	var err error
	if server, err = testcluster.Start(context.Background()); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := server.Stop(); err != nil {
		log.Fatal(err)
	}
}

// A scene drives the engine without a CLI, through a proxy, for faults that must strike one exact request.
type scene struct {
	t     *testing.T
	proxy *faultproxy.Proxy
	// client goes through the proxy, and admin does not.
	client, admin *cluster.Client
}

func newScene(t *testing.T) *scene {
	t.Parallel()
	s := &scene{t: t, proxy: faultproxy.Start(t, server)}
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	s.check(server.WriteKubeconfig(kubeconfig, testcluster.Access{URL: s.proxy.URL}))
	var errs [2]error
	s.client, errs[0] = cluster.Connect(cluster.Connection{ConfigPaths: []string{kubeconfig}})
	s.admin, errs[1] = cluster.Connect(cluster.Connection{ConfigPaths: []string{server.Kubeconfig}})
	s.check(errors.Join(errs[:]...))
	return s
}

func (s *scene) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// run returns the engine of a new run of Terraform.
func (s *scene) run() *lifecycle.Engine {
	return lifecycle.New(step.New(step.Options{Cluster: func() (*cluster.Client, error) { return s.client, nil }}), nil)
}

func (s *scene) resource(yaml string) lifecycle.Resource {
	return lifecycle.Resource{Settings: lifecycle.Defaults, Manifest: schematest.Object(s.t, yaml), Outputs: forecast.Unknown}
}

func (s *scene) create(r lifecycle.Resource) lifecycle.Resource {
	s.t.Helper()
	outcome, err := s.run().Create(s.t.Context(), r)
	s.check(err)
	r.Outputs, r.Memory = outcome.Outputs, outcome.Memory
	return r
}

// plan refreshes a state, leaves drift aside, and plans an update.
func (s *scene) plan(ctx context.Context, state, config lifecycle.Resource) (lifecycle.Plan, error) {
	s.t.Helper()
	engine := s.run()
	refreshed, err := engine.Refresh(ctx, state)
	s.check(err)
	return engine.PlanUpdate(ctx, refreshed.State, config)
}

// write applies an object behind Terraform's back, from any goroutine.
func (s *scene) write(manager, yaml string) {
	body := schematest.Object(s.t, yaml)
	object, err := s.admin.Object(s.t.Context(), kinds.RefOf(body))
	if err == nil {
		_, err = object.Apply(s.t.Context(), body, cluster.WriteOptions{Manager: manager, Force: true})
	}
	if err != nil {
		s.t.Error(err)
	}
}

func (s *scene) live(r lifecycle.Resource, path string) any {
	s.t.Helper()
	object, err := s.admin.Object(s.t.Context(), r.Ref())
	s.check(err)
	live, err := object.Get(s.t.Context())
	s.check(err)
	return tree.MustParsePath(path).Get(live)
}
