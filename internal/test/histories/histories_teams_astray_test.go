package histories

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/testcluster"
)

// strayTo runs the CLI with the kubeconfig of a cluster that has a copy of each object, stamp and all.
// Each run starts from the same state, and none may touch a copy.
func (s *teamScene) strayTo(other *testcluster.Cluster) {
	client, err := dynamic.NewForConfig(other.Config())
	check(s.t, err)
	s.isAstray = true
	defer func() { s.isAstray = false }()
	if strings.Contains(s.Read(acceptance.StateFileName), `"adopt"`) {
		// A resource that adopts may write to any cluster.
		s.trade()
	}
	// No bundle is replaced, since the create that comes before a destroy is told nothing of state.
	s.change()
	s.plan("astray")
	state, copies := s.Read(acceptance.StateFileName), s.copyTo(client)
	s.Setenv("KUBE_CONFIG_PATH", other.Kubeconfig)
	for _, args := range [][]string{
		// A plan stops at the first namesake. With a saved one, each resource gets its turn.
		{"apply", planFile},
		pick(s.random, []string{"apply", "-auto-approve"}, []string{"apply", "-auto-approve", "-refresh=false"},
			[]string{"destroy", "-auto-approve", "-refresh=false"}),
	} {
		result := s.Try(args...)
		s.applies++
		s.checkUntouched(copies, s.snapshot(client), args, result)
		s.Write(acceptance.StateFileName, state)
	}
	s.Connect(testcluster.Access{URL: s.proxy.URL})
	s.converge(s.plan("back home"))
}

// copyTo returns the copies that it has made.
func (s *teamScene) copyTo(client dynamic.Interface) acceptance.Snapshot {
	objects := s.snapshot(s.Admin())
	// Namespaces come first.
	for _, kind := range []string{"Namespace", "ConfigMap", "Secret"} {
		for _, key := range slices.Sorted(maps.Keys(objects)) {
			if object := objects[key]; object.GetKind() == kind {
				object.SetUID("")
				object.SetResourceVersion("")
				_, err := client.Resource(acceptance.CoreResource(kind)).Namespace(object.GetNamespace()).Create(s.t.Context(), object, metav1.CreateOptions{})
				check(s.t, err)
			}
		}
	}
	return s.snapshot(client)
}

func (s *teamScene) checkUntouched(before, after acceptance.Snapshot, args []string, result acceptance.Result) {
	for key, object := range before {
		if after[key] == nil || after[key].GetResourceVersion() != object.GetResourceVersion() {
			s.t.Errorf("%s of the other cluster was written or deleted", key)
		}
	}
	if s.t.Failed() {
		s.t.Fatalf("%v:\n%s%s", args, result.Stdout, result.Stderr)
	}
}
