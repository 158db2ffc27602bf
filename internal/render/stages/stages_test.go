package stages_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/render/stages"
	"terraform-provider-kubernetes/internal/test/proptest"
)

var documents = []string{
	`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: guard}}`,
	`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}`,
	`{apiVersion: v1, kind: ConfigMap, metadata: {name: 2024, namespace: other}}`,
	`{apiVersion: v1, kind: Secret, metadata: {name: login}}`,
	`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "system:view", namespace: stray}}`,
	`{apiVersion: example.com/v1, kind: Planet, metadata: {name: mars}}`,
	`{apiVersion: example.com/v1, kind: Moon, metadata: {name: phobos}}`,
	`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`,
	`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: planets.example.com},
	  spec: {group: example.com, scope: Cluster, names: {kind: Planet}, versions: [{name: v1, served: true}]}}`,
}

// The keys are addresses in users' state: no change may make this test fail.
func TestSplitKeys(t *testing.T) {
	want := map[string][]string{
		"definitions": {"CustomResourceDefinition.apiextensions.k8s.io/planets.example.com", "Namespace/shop"},
		"objects": {
			"ClusterRole.rbac.authorization.k8s.io/system:view", "ConfigMap/other/2024", "Deployment.apps/shop/web",
			"Moon.example.com/shop/phobos", "Planet.example.com/mars",
		},
		"secrets": {"Secret/shop/login"},
		"hooks":   {"ValidatingWebhookConfiguration.admissionregistration.k8s.io/guard"},
	}
	if diff := cmp.Diff(want, keys(split(t, documents, "shop"))); diff != "" {
		t.Error(diff)
	}
}

func TestSplitFillsInTheNamespace(t *testing.T) {
	for _, test := range []struct{ namespace, key, metadata string }{
		{"shop", "Deployment.apps/shop/web", `{"name":"web","namespace":"shop"}`},
		{"shop", "Moon.example.com/shop/phobos", `{"name":"phobos","namespace":"shop"}`},
		{"shop", "ConfigMap/other/2024", `{"name":2024,"namespace":"other"}`},
		{"shop", "Planet.example.com/mars", `{"name":"mars"}`},
		{"default", "Deployment.apps/web", `{"name":"web","namespace":"default"}`},
		{"", "Deployment.apps/web", `{"name":"web"}`},
	} {
		if got := split(t, documents, test.namespace).Objects[test.key]; !strings.Contains(got, `"metadata":`+test.metadata) {
			t.Errorf("%s in %q is %q, want the metadata %s", test.key, test.namespace, got, test.metadata)
		}
	}
}

func TestKeysSurviveReorderingAndNewVersions(t *testing.T) {
	want := keys(split(t, documents, "shop"))
	proptest.Check(t, 30, func(t *rapid.T) {
		shuffled := slices.Clone(rapid.Permutation(documents).Draw(t, "documents"))
		for i := range shuffled {
			shuffled[i] = strings.ReplaceAll(shuffled[i], "v1", rapid.SampledFrom([]string{"v1", "v2beta1"}).Draw(t, "version"))
		}
		if diff := cmp.Diff(want, keys(split(t, shuffled, "shop"))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestSplitErrors(t *testing.T) {
	const first = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}\n---\n"
	for second, want := range map[string]string{
		"{apiVersion: apps/v2, kind: Deployment, metadata: {name: web, namespace: default}}": "Deployment default/web is also in document 1, line 1",

		"{kind: Pod, metadata: {name: a}}":                                   "the object has no apiVersion",
		"{apiVersion: v1, metadata: {name: a}}":                              "the object has no kind",
		"{apiVersion: v1, kind: Pod}":                                        "the Pod has no metadata.name",
		"{apiVersion: v1, kind: Pod, metadata: {generateName: a-}}":          "the Pod has metadata.generateName",
		"{apiVersion: v1, kind: Pod, metadata: {name: a/b}}":                 "the Pod cannot be addressed",
		"{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}": "this is input for kustomize",
		"a: b: c": "invalid YAML",
	} {
		if _, err := stages.Split(first+second, ""); err == nil || !strings.HasPrefix(err.Error(), "document 2, line 3: "+want) {
			t.Errorf("%s: got %v, want %s", second, err, want)
		}
	}
	if _, err := stages.Split(first, "My Shop"); err == nil || !strings.Contains(err.Error(), "cannot name a namespace") {
		t.Errorf("got %v, want the namespace refused", err)
	}
}

func split(t rapid.TB, documents []string, namespace string) stages.Bundle {
	t.Helper()
	stages, err := stages.Split(strings.Join(documents, "\n---\n"), namespace)
	if err != nil {
		t.Fatal(err)
	}
	return stages
}

func keys(b stages.Bundle) map[string][]string {
	sorted := func(stage map[string]string) []string { return slices.Sorted(maps.Keys(stage)) }
	return map[string][]string{
		"definitions": sorted(b.Definitions), "objects": sorted(b.Objects), "secrets": sorted(b.Secrets), "hooks": sorted(b.Interceptors),
	}
}
