package acceptance

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"terraform-provider-kubernetes/internal/test/testcluster"
)

const kubectlConfigFile = "kubectl.kubeconfig"

// Admin returns an administrator's client, for a test that makes many requests.
func (w *Workspace) Admin() dynamic.Interface {
	w.tb.Helper()
	client, err := dynamic.NewForConfig(w.Cluster.Config())
	check(w.tb, err)
	return client
}

// Kubectl runs kubectl as the administrator, and returns its standard output.
func (w *Workspace) Kubectl(args ...string) string {
	w.tb.Helper()
	return w.Exec("kubectl", slices.Concat(args[:1], kubectlDefaults(args), args[1:])...)
}

// kubectlDefaults returns flags to put first, so that a test's own win over them.
func kubectlDefaults(args []string) []string {
	namesFile := func(arg string) bool { return arg == "-f" || strings.HasPrefix(arg, "--filename") }
	switch command := args[0]; {
	case command == "wait":
		// Its own limit is too short for a busy machine.
		return []string{"--timeout=" + Patience.String()}
	case (command == "apply" || command == "create") && slices.ContainsFunc(args, namesFile):
		// To validate a file, kubectl may fetch and parse the OpenAPI document of the whole cluster.
		return []string{"--validate=false"}
	}
	return nil
}

// Connect changes how the provider reaches the cluster. It leaves kubectl alone.
func (w *Workspace) Connect(access testcluster.Access) {
	w.tb.Helper()
	path := w.Path("provider.kubeconfig")
	check(w.tb, w.Cluster.WriteKubeconfig(path, access))
	w.Setenv("KUBE_CONFIG_PATH", path)
}

// Token returns a new token for a service account. Flags go to kubectl.
func (w *Workspace) Token(account string, flags ...string) string {
	w.tb.Helper()
	return strings.TrimSpace(w.Kubectl(append([]string{"create", "token", account}, flags...)...))
}

func (w *Workspace) pointKubectlAt(namespace string) {
	w.tb.Helper()
	w.kubectlNamespace = namespace
	check(w.tb, w.Cluster.WriteKubeconfig(w.Path(kubectlConfigFile), testcluster.Access{Namespace: namespace}))
}

// CreateNamespace creates a namespace as the administrator.
func (w *Workspace) CreateNamespace(name string) {
	w.tb.Helper()
	var namespace unstructured.Unstructured
	namespace.SetGroupVersionKind(schema.GroupVersionKind{Version: "v1", Kind: "Namespace"})
	namespace.SetName(name)
	namespaces := w.Admin().Resource(schema.GroupVersionResource{Version: "v1", Resource: "namespaces"})
	_, err := namespaces.Create(w.tb.Context(), &namespace, metav1.CreateOptions{})
	check(w.tb, err)
}
