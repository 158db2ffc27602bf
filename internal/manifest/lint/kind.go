package lint

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/kubernetes/scheme"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/suggest"
	"terraform-provider-kubernetes/internal/tree"
)

// goTypes has the type of each built-in kind. The scheme also holds lists and options, which are no objects.
var goTypes = sync.OnceValue(func() map[schema.GroupVersionKind]reflect.Type {
	crd := reflect.TypeFor[apiextensionsv1.CustomResourceDefinition]()
	types := map[schema.GroupVersionKind]reflect.Type{apiextensionsv1.SchemeGroupVersion.WithKind(crd.Name()): crd}
	for kind, t := range scheme.Scheme.AllKnownTypes() {
		if _, isObject := reflect.New(t).Interface().(metav1.Object); isObject {
			types[kind] = t
		}
	}
	return types
})

// builtIns lists those kinds with the most stable versions first.
var builtIns = sync.OnceValue(func() []schema.GroupVersionKind {
	return slices.SortedFunc(maps.Keys(goTypes()), func(a, b schema.GroupVersionKind) int {
		return cmp.Or(version.CompareKubeAwareVersionStrings(b.Version, a.Version), cmp.Compare(a.Group, b.Group),
			cmp.Compare(a.Kind, b.Kind))
	})
})

// checkKind finds a built-in kind that is misspelled, or in a group that is not its own. It leaves the
// version alone, since a newer cluster has more.
func checkKind(ref kinds.Ref) []report.Fault {
	written := ref.GroupVersionKind()
	if goTypes()[written] != nil || ref.APIVersion == "" {
		return nil
	}
	meant, isFound := meantKind(written)
	if !isFound || meant.GroupKind() == written.GroupKind() {
		return nil
	}
	if goTypes()[written.GroupVersion().WithKind(meant.Kind)] != nil {
		meant.Version = written.Version
	}
	path := tree.At("kind")
	if meant.Kind == written.Kind {
		path = tree.At("apiVersion")
	}
	return []report.Fault{{Path: path, Message: fmt.Sprintf("Kubernetes has no %s in %s. Did you mean %s in %s?",
		ref.Kind, ref.APIVersion, meant.Kind, meant.GroupVersion())}}
}

// meantKind prefers the written kind in the written group, then another kind of that group.
func meantKind(written schema.GroupVersionKind) (meant schema.GroupVersionKind, isFound bool) {
	isBuiltIn := kinds.BuiltIn(written.Group)
	var near []schema.GroupVersionKind
	for _, kind := range builtIns() {
		// A custom group may have any kinds, so there only the group can be wrong.
		if isBuiltIn && suggest.IsTypo(written.Kind, kind.Kind) ||
			written.Kind == kind.Kind && suggest.IsTypo(written.Group, kind.Group) {
			near = append(near, kind)
		}
	}
	for _, suits := range []func(schema.GroupVersionKind) bool{
		func(kind schema.GroupVersionKind) bool { return kind.GroupKind() == written.GroupKind() },
		func(kind schema.GroupVersionKind) bool { return kind.Group == written.Group },
		func(schema.GroupVersionKind) bool { return true },
	} {
		if at := slices.IndexFunc(near, suits); at >= 0 {
			return near[at], true
		}
	}
	return meant, false
}
