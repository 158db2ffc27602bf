package acceptance

import (
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/util/jsonpath"
)

// Live returns what is at a JSONPath, such as .spec.replicas, in an object named
// as kubectl names it. Flags go to kubectl, which runs only if there are any.
func (w *Workspace) Live(object, path string, flags ...string) string {
	w.tb.Helper()
	if len(flags) > 0 {
		return w.Kubectl(append([]string{"get", object, "--output=jsonpath={" + path + "}"}, flags...)...)
	}
	return w.liveIn(w.kubectlNamespace, object, path)
}

// liveIn takes TYPE/NAME for one object, or TYPE[,TYPE...] for a list.
func (w *Workspace) liveIn(namespace, object, path string) string {
	w.tb.Helper()
	var content map[string]any
	if types, name, isOne := strings.Cut(object, "/"); isOne {
		live, err := w.resource(namespace, types).Get(w.tb.Context(), name, metav1.GetOptions{})
		check(w.tb, err)
		content = live.Object
	} else {
		content = map[string]any{"items": w.list(namespace, types)}
	}
	template := jsonpath.New(object).AllowMissingKeys(true)
	check(w.tb, template.Parse("{"+path+"}"))
	var text strings.Builder
	check(w.tb, template.Execute(&text, content))
	return text.String()
}

// exists takes the names that liveIn takes. A type that the cluster does not serve fails the test.
func (w *Workspace) exists(object string) bool {
	w.tb.Helper()
	types, name, isOne := strings.Cut(object, "/")
	if !isOne {
		return len(w.list(w.kubectlNamespace, types)) > 0
	}
	_, err := w.resource(w.kubectlNamespace, types).Get(w.tb.Context(), name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return false
	}
	check(w.tb, err)
	return true
}

func (w *Workspace) list(namespace, types string) []any {
	w.tb.Helper()
	items := []any{}
	for name := range strings.SplitSeq(types, ",") {
		list, err := w.resource(namespace, name).List(w.tb.Context(), metav1.ListOptions{})
		check(w.tb, err)
		for _, item := range list.Items {
			items = append(items, item.Object)
		}
	}
	return items
}

func (w *Workspace) resource(namespace, name string) dynamic.ResourceInterface {
	w.tb.Helper()
	mapping, err := w.discover(name)
	check(w.tb, err)
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		namespace = ""
	}
	return w.Admin().Resource(mapping.Resource).Namespace(namespace)
}

// discover finds a type by any name that kubectl takes. It keeps no cache, since tests change CRDs.
func (w *Workspace) discover(name string) (*meta.RESTMapping, error) {
	client, err := discovery.NewDiscoveryClientForConfig(w.Cluster.Config())
	if err != nil {
		return nil, err
	}
	served := memory.NewMemCacheClient(client)
	mapper := restmapper.NewShortcutExpander(restmapper.NewDeferredDiscoveryRESTMapper(served), served, nil)

	// In widgets.a.example.com, the second part is either a version or the start of the group.
	versioned, unversioned := schema.ParseResourceArg(strings.ToLower(name))
	kind, err := mapper.KindFor(unversioned.WithVersion(""))
	if err != nil && versioned != nil {
		kind, err = mapper.KindFor(*versioned)
	}
	if err != nil {
		return nil, err
	}
	return mapper.RESTMapping(kind.GroupKind(), kind.Version)
}
