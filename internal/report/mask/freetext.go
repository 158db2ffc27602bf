package mask

import (
	"context"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// directives begin the keys of the annotations that the provider acts on. Their values are names and fixed
// words, which a plan must show to explain itself.
var directives = []string{
	"helm.sh/hook", "helm.sh/resource-policy", "meta.helm.sh/release-", "argocd.argoproj.io/hook", "argocd.argoproj.io/sync-",
	"kubernetes.io/service-account.", "terraform.local/",
}

// freeScalars returns the scalars of an object's free text, in no order.
func freeScalars(object tree.Object) (scalars tree.Paths) {
	for _, place := range kinds.FreeText(kinds.RefOf(object).GroupKind(), object) {
		scalars = appendScalars(scalars, place.Get(object), place)
	}
	return slices.DeleteFunc(scalars, isDirective)
}

// appendScalars runs for every object in every plan, so it does not sort as [tree.Find] does.
func appendScalars(scalars tree.Paths, v any, at tree.Path) tree.Paths {
	switch v := v.(type) {
	case tree.Object:
		for key, child := range v {
			scalars = appendScalars(scalars, child, at.Child(tree.Key(key)))
		}
	case []any:
		for i, child := range v {
			scalars = appendScalars(scalars, child, at.Child(tree.Index(i)))
		}
	}
	if tree.IsScalar(v) {
		return append(scalars, at)
	}
	return scalars
}

func isDirective(path tree.Path) bool {
	key, _ := path[len(path)-1].(tree.Key)
	return len(path) > 1 && path[len(path)-2] == tree.Key("annotations") &&
		slices.ContainsFunc(directives, func(prefix string) bool { return strings.HasPrefix(string(key), prefix) })
}

// vocabulary has the long words of the provider's own messages that are common in annotations and
// variables too. Hiding one would garble every message, and give the value away by its context.
const vocabulary = "terraform opentofu kubernetes namespaces manifests resources containers annotations configuration"

// ConcealFreeText keeps the free text of an object, which may be nil, out of what an operation says. It
// costs nothing until there is something to say, so the object must not change meanwhile.
func ConcealFreeText(ctx context.Context, object tree.Object) {
	report.ConcealTexts(ctx, func() (texts []string, public string) {
		for _, path := range freeScalars(object) {
			text, _ := tree.ScalarText(path.Get(object))
			texts = append(texts, text)
		}
		keys := names{}
		keys.addAllKeys(object)
		return texts, strings.Join(append(slices.Collect(maps.Keys(keys)), vocabulary, publicText([]tree.Object{object})), "\x00")
	})
}
