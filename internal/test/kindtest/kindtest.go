// Package kindtest gives the tests of the layers above morph real kinds, and random manifests of one.
package kindtest

import (
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Planted begins the value of each environment variable of a generated Pod.
const Planted = "planted"

// Core returns a namespaced kind of the API version v1.
func Core(tb testing.TB, kind string) morph.Kind {
	tb.Helper()
	return morph.Kind{Schema: schematest.Schema(tb, "v1", kind), Rules: kinds.For(kinds.Ref{APIVersion: "v1", Kind: kind}.GroupKind()), Namespaced: true}
}

// Pod generates manifests of one name that differ in scalars, maps, keyed lists and atomic lists.
func Pod() *rapid.Generator[tree.Object] {
	return rapid.Custom(func(t *rapid.T) tree.Object {
		oneOf := func(choices ...any) any { return rapid.SampledFrom(choices).Draw(t, "choice") }
		some := func(items ...any) []any {
			return rapid.Permutation(items).Draw(t, "order")[:rapid.IntRange(1, len(items)).Draw(t, "length")]
		}
		variable := func(name string) any { return tree.Object{"name": name, "value": oneOf(Planted+"-1", Planted+"-2")} }
		container := func(name string) any {
			return tree.Object{
				"name": name, "image": oneOf("app:1", "app:2"), "args": oneOf(nil, []any{"-a"}, []any{"-a", "-b"}),
				"env": oneOf(nil, some(variable("A"), variable("B"))),
			}
		}
		return tree.WithoutNulls(tree.Object{
			"apiVersion": "v1", "kind": "Pod",
			"metadata": tree.Object{"name": "it", "namespace": "ns", "labels": oneOf(nil, tree.Object{"a": oneOf("1", "2"), "b": oneOf(nil, "1")})},
			"spec":     tree.Object{"hostname": oneOf(nil, "one", "two"), "containers": some(container("web"), container("side"))},
		})
	})
}
