package lint

import (
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
)

func TestCheck(t *testing.T) {
	const (
		deployment = "apiVersion: apps/v1, kind: Deployment, "
		pod        = "apiVersion: v1, kind: Pod, "
		crd        = "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, "
	)
	for manifest, want := range map[string]string{
		"apiVersion: apps/v1, kind: Deploymnet":                     "kind: Kubernetes has no Deploymnet in apps/v1. Did you mean Deployment in apps/v1?",
		"apiVersion: v1, kind: Pods":                                "Did you mean Pod in v1?",
		"apiVersion: v1, kind: configmap":                           "Did you mean ConfigMap in v1?",
		"apiVersion: autoscaling/v1, kind: HorizontalPodAutoScaler": "in autoscaling/v1?",
		"apiVersion: v1, kind: Deployment":                          "apiVersion: Kubernetes has no Deployment in v1. Did you mean Deployment in apps/v1?",
		"apiVersion: networking.k8.io/v1, kind: Ingress":            "Did you mean Ingress in networking.k8s.io/v1?",

		deployment + "spec: {selector: {match_labels: {a: b}}}": `spec.selector.match_labels: there is no such field. Did you mean "matchLabels"?`,
		deployment + "spec: {template: [{}]}":                   "spec.template: this must be an object, not a list",
		deployment + "spec: {replicas: hunter2}":                "spec.replicas: this must be a whole number",
		pod + "spec: {container: []}":                           `Did you mean "containers"?`,
		pod + "spec: {containers: {name: a}}":                   "spec.containers: this must be a list, not an object",
		pod + `spec: {containers: ["?", {imgae: "?"}]}`:         "spec.containers[1].imgae",
		pod + "spec: {volumes: [{config_map: {}}]}":             `Did you mean "configMap"?`,

		crd + "spec: {versions: [{schema: {openAPIV3Schema: {properties: {a: {requried: []}}}}}]}": `Did you mean "required"?`,
		"apiVersion: example.com/v1, kind: Widget, metadata: {lables: {}}":                         `Did you mean "labels"?`,
		`apiVersion: "?", kind: "?", metadata: {labels: [a]}`:                                      "metadata.labels: this must be an object",

		// What a newer cluster, or a CRD, may have.
		"apiVersion: apps/v1, kind: CloneSet":                                       "",
		"apiVersion: apps/v2, kind: Deployment, spec: {replica: 1}":                 "",
		"apiVersion: serving.knative.dev/v1, kind: Service, spec: {port: 1}":        "",
		"apiVersion: example.com/v1, kind: Deploymnet":                              "",
		"apiVersion: apiregistration.k8s.io/v1, kind: APIService":                   "",
		deployment + "spec: {entirelyNew: [{replica: 1}], maxReadySeconds: 1}":      "",
		pod + "spec: {hostUTS: true}":                                               "",
		deployment + `spec: {replicas: "2", selector: "?", template: {spec: null}}`: "",
		deployment + "metadata: {labels: {nmae: 1}}, status: {replica: []}":         "",
		`apiVersion: "?", kind: Deployment`:                                         "",
		`apiVersion: v1, kind: "?"`:                                                 "",

		pod + "spec: {containers: [{resources: {limits: {cpu: 0.5}}, livenessProbe: {tcpSocket: {port: http}}}]}": "",
	} {
		faults := Check(schematest.Object(t, "{"+manifest+"}"))
		if len(faults) != min(len(want), 1) || want != "" && !strings.Contains(faults[0].Error(), want) {
			t.Errorf("%s: got %v, want %q", manifest, faults, want)
		}
		if len(faults) > 0 && strings.Contains(faults[0].Error(), "hunter2") {
			t.Errorf("%s: a value is quoted", manifest)
		}
	}
}

func TestEveryBuiltInKindHasItsFields(t *testing.T) {
	for kind := range goTypes() {
		manifest := tree.Object{"apiVersion": kind.GroupVersion().String(), "kind": kind.Kind, "metdata": tree.Object{}}
		if faults := Check(manifest); len(faults) != 1 || !strings.Contains(faults[0].Error(), `"metadata"?`) {
			t.Errorf("%s: got %v", kind, faults)
		}
	}
}
