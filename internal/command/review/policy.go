package review

import (
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

const keep = "keep"

// A policy has the arguments of a bundle that decide whether an object that leaves it is deleted.
type policy struct {
	// isSet is false before a create and after a destroy.
	isSet               bool
	deletion, overrides any
}

func policyOf(attribute func(name string) any) policy {
	return policy{
		isSet: attribute("name") != nil, deletion: attribute("deletion_policy"), overrides: attribute("override"),
	}
}

// keeps goes by the last override that matches, else by Helm's annotation, else by the bundle. It is
// false in case of doubt.
func (p policy) keeps(key string, manifest tree.Object) bool {
	if !p.isSet || tree.IsUnknown(p.overrides) {
		return false
	}
	overrides, _ := p.overrides.([]any)
	for _, override := range slices.Backward(overrides) {
		if tree.HasUnknown(override) {
			return false
		}
		if deletion := tree.Text(override, "deletion_policy"); deletion != "" && matches(override, key, manifest) {
			return deletion == keep
		}
	}
	return p.deletion == keep || annotation(manifest, "helm.sh/resource-policy") == keep
}

// matches takes names from the key, where no mask hides them. That lacks only the default namespace.
func matches(override any, key string, manifest tree.Object) bool {
	parts := strings.Split(key, "/")
	kind, _, _ := strings.Cut(parts[0], ".")
	namespace := kinds.RefOf(manifest).Namespace
	if len(parts) > 2 {
		namespace = parts[1]
	}
	selects := func(argument string, names ...string) bool {
		return slices.Contains(append(names, ""), tree.Text(override, argument))
	}
	return selects("kind", kind, parts[0]) && selects("name", parts[len(parts)-1]) && selects("namespace", namespace)
}
