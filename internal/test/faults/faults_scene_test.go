package faults

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/test/testcluster"
)

// A faultScene is a workspace behind a proxy. Each of its resources is a
// ConfigMap of the same name, so that one run can give each a fault of its own.
type faultScene struct {
	*acceptance.Workspace
	t          *testing.T
	proxy      *faultproxy.Proxy
	configMaps dynamic.ResourceInterface
	table      *faultTable

	// foreign names the ConfigMaps that state must not hold.
	foreign []string
	// lost holds those that an audit found in the cluster and not in state.
	lost map[string]bool
}

func (table *faultTable) scene(t *testing.T, cli acceptance.CLI, cluster *testcluster.Cluster) *faultScene {
	w := acceptance.NewWorkspace(t, cli, cluster)
	// A stall must not keep other objects waiting for their turn.
	w.Setenv("TF_CLI_ARGS_apply", "-parallelism=20")
	s := &faultScene{
		Workspace: w, t: t, proxy: w.Proxy(), table: table,
		configMaps: w.Admin().Resource(schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}).Namespace(w.Namespace),
		foreign:    []string{"kube-root-ca.crt"}, lost: map[string]bool{},
	}
	t.Cleanup(func() { table.addLost(len(s.lost)) })
	return s
}

// inject enters a fault in the table, and fails the test if it strikes less often than its rule says.
func (s *faultScene) inject(fault, phase string, rule faultproxy.Rule) *faultproxy.Injection {
	injection := s.proxy.Inject(rule)
	s.t.Cleanup(func() {
		if want := max(rule.Times, 1); injection.Hits() < want {
			s.t.Errorf("%s struck %d times at %s, want %d", fault, injection.Hits(), phase, want)
		}
		s.table.add(fault, phase, !s.t.Failed())
	})
	return injection
}

// write applies data to a ConfigMap behind Terraform's back, from any goroutine.
func (s *faultScene) write(name, manager string, data map[string]string) (written *unstructured.Unstructured) {
	body, err := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]string{"name": name}, "data": data})
	if err == nil {
		written, err = s.configMaps.Patch(context.WithoutCancel(s.t.Context()), name, types.ApplyPatchType, body,
			metav1.PatchOptions{FieldManager: manager, Force: new(true)})
	}
	if err != nil {
		s.t.Errorf("writing %s as %s: %v", name, manager, err)
	}
	return written
}

// uids returns the ConfigMaps in the cluster by name.
func (s *faultScene) uids() map[string]string {
	list, err := s.configMaps.List(s.t.Context(), metav1.ListOptions{})
	check(s.t, err)
	uids := map[string]string{}
	for _, item := range list.Items {
		uids[item.GetName()] = string(item.GetUID())
	}
	return uids
}

// stored returns the names of the resources in state.
func (s *faultScene) stored() (names []string) {
	for _, address := range s.State() {
		resource, _, _ := strings.Cut(address, "[")
		names = append(names, resource[strings.LastIndex(resource, ".")+1:])
	}
	return names
}

// audit requires that state holds every ConfigMap of ours, and none of anyone else's.
func (s *faultScene) audit() {
	s.t.Helper()
	stored := s.stored()
	for _, name := range slices.Sorted(maps.Keys(s.uids())) {
		switch isStored, isForeign := slices.Contains(stored, name), slices.Contains(s.foreign, name); {
		case isStored && isForeign:
			s.t.Errorf("%s is someone else's, and is in state", name)
		case !isStored && !isForeign:
			s.lost[name] = true
			s.t.Errorf("%s exists, and is not in state", name)
		}
	}
}

// survive requires that an apply succeeds, and that nothing is left to do.
func (s *faultScene) survive() {
	s.t.Helper()
	result := s.Try("apply", "-auto-approve")
	if s.audit(); result.Code != acceptance.ExitOK {
		s.t.Fatalf("the apply failed:\n%s", result.Stderr)
	}
	s.NoChanges()
}

// suffer requires that an apply fails, and loses nothing.
func (s *faultScene) suffer(args ...string) acceptance.Result {
	s.t.Helper()
	result := s.Try(append([]string{"apply", "-auto-approve"}, args...)...)
	if s.audit(); result.Code != acceptance.ExitError {
		s.t.Fatalf("the apply did not fail:\n%s", result.Printed())
	}
	return result
}

func (s *faultScene) await(done func() bool) {
	s.t.Helper()
	if !s.Eventually(done) {
		s.t.Fatalf("it did not happen within %s", acceptance.Patience)
	}
}

// interrupt starts the CLI, and presses Ctrl-C once ready holds.
func (s *faultScene) interrupt(ready func() bool, args ...string) {
	s.t.Helper()
	run := s.Start(args...)
	s.await(ready)
	run.Interrupt()
	result := run.Wait()
	if s.audit(); result.Code != acceptance.ExitError {
		s.t.Fatalf("the interrupted run ended with status %d:\n%s", result.Code, result.Printed())
	}
}

// cutShort presses Ctrl-C while an apply's write to one object is held. The hold
// comes [instead] of the write, or [faultproxy.Afterwards].
func (s *faultScene) cutShort(title, phase, name string, place func(faultproxy.Fault) faultproxy.Fault) {
	s.t.Helper()
	var held atomic.Bool
	s.inject(title, phase, writeOf(name, place(faultproxy.Doing(func() { held.Store(true) }, faultproxy.Stall))))
	s.interrupt(held.Load, "apply", "-auto-approve")
}

func instead(fault faultproxy.Fault) faultproxy.Fault { return fault }
