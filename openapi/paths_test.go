package openapi_test

import (
	"testing"

	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

func TestRulesOut(t *testing.T) {
	const possible, nothingNear = "possible", ""
	deployment := schematest.Schema(t, "apps/v1", "Deployment")
	for path, want := range map[string]string{
		"spec.template.spec.containers[0].image":     possible,
		`metadata.annotations["example.com/a"]`:      possible,
		"metadata.labels[*]":                         possible,
		"spec[*].matchLabels":                        possible,
		"metadata.managedFields[*].fieldsV1.a[0]":    possible,
		"spec.replica":                               "spec.replicas",
		"status.ready_replica":                       "status.readyReplicas",
		"spec.templat.spec.container.imag":           "spec.template.spec.containers[*].image",
		"spec[0].replicas":                           "spec.replicas",
		"metadata.labels.app.example":                `metadata.labels["app.example"]`,
		"metadata.labels.app[0]":                     nothingNear,
		"spec.replicas.count":                        nothingNear,
		"spec.somethingElse":                         nothingNear,
		"spec.template.spec.containers.nothingAtAll": nothingNear,
	} {
		got := possible
		if nearest, ruledOut := deployment.RulesOut(tree.MustParsePath(path)); ruledOut {
			got = nearest.String()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	if _, ruledOut := (*openapi.Schema)(nil).RulesOut(tree.MustParsePath("a[0].b[*]")); ruledOut {
		t.Error("the nil schema rules out a path")
	}
}
