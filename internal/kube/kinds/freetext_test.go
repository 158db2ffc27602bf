package kinds_test

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// In each sample, exactly the strings that read "free" are free text.
var freeTextSamples = []struct{ object, places string }{
	{`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {args: x}, annotations: {name: free}}, data: {image: free}, binaryData: {b: free}}`,
		"binaryData data metadata.annotations"},
	{`{apiVersion: v1, kind: Secret, metadata: {name: a}, type: Opaque, data: {b: Yg==}}`, ""},
	{`{apiVersion: v1, kind: Service, spec: {clusterIP: 10.0.0.1, selector: {command: x, url: x}}}`, ""},
	{`{apiVersion: v1, kind: Pod, status: {containers: [{args: [x]}]}, spec: {volumes: [{name: v, csi: {driver: d, volumeAttributes: {k: free}}}],
	   containers: [{name: c, image: i, args: [free], env: [{name: N1, value: free}],
	     livenessProbe: {exec: {command: [free]}, httpGet: {path: free, httpHeaders: [{name: H, value: free}]}}}]}}`,
		"spec.containers[0].args spec.containers[0].env[0].value spec.containers[0].livenessProbe.exec.command " +
			"spec.containers[0].livenessProbe.httpGet.httpHeaders[0].value spec.containers[0].livenessProbe.httpGet.path spec.volumes[0].csi.volumeAttributes"},
	{`{apiVersion: apps/v1, kind: Deployment, spec: {template: {metadata: {annotations: {a: free}}, spec: {initContainers: [{command: [free]}]}}}}`,
		"spec.template.metadata.annotations spec.template.spec.initContainers[0].command"},
	{`{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: p, parameters: {a: free}, mountOptions: [free]}`, "mountOptions parameters"},
	{`{apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {parameters: {kind: K, name: a}}}`, ""},
	{`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {conversion: {webhook: {clientConfig: {url: free}}},
	   versions: [{name: v1, schema: {openAPIV3Schema: {default: {exec: {command: [x]}, metadata: {annotations: {a: x}}}}}}]}}`,
		"spec.conversion.webhook.clientConfig.url"},
	{`{apiVersion: example.com/v1, kind: Widget, metadata: {name: a, finalizers: [f], annotations: {a: free}}, status: {phase: x}, top: free,
	   spec: {size: 2, enabled: true, note: free, secretName: s, dnsNames: [a], hosts: [free], ports: [1], selector: {matchLabels: {a: b}},
	     image: {tag: t, password: free}, group: {token: free}, data: {name: free}, podAnnotations: {kind: free}, refs: [{kind: K, key: free}]}}`,
		"metadata.annotations spec.data spec.group.token spec.hosts spec.image.password spec.note spec.podAnnotations spec.refs[0].key top"},
	{`{apiVersion: example.com/v1, kind: Widget, spec: {data: [{name: a, key: free}]}}`, "spec.data[0].key"},
}

func TestFreeText(t *testing.T) {
	for _, sample := range freeTextSamples {
		var object tree.Object
		if err := yaml.Unmarshal([]byte(strings.ReplaceAll(sample.object, "\t", " ")), &object); err != nil {
			t.Fatal(err)
		}
		kind := kinds.RefOf(object).GroupKind()
		places := strings.Fields(strings.ReplaceAll(kinds.FreeText(kind, object).String(), ",", ""))
		if slices.Sort(places); strings.Join(places, " ") != sample.places {
			t.Errorf("%s has free text at %q, want %q", kind, places, sample.places)
		}
		for _, path := range tree.Find(object, func(v any) bool { _, is := v.(string); return is }) {
			want := path.Get(object) == "free"
			if kinds.IsFreeText(kind, path) != want || kinds.IsFreeText(kind, path.Pattern()) != want {
				t.Errorf("IsFreeText(%s, %s) is not %t", kind, path, want)
			}
		}
	}
}
