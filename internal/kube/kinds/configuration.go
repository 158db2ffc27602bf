package kinds

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/tree"
)

var rolling = []schema.GroupKind{
	{Group: "apps", Kind: "DaemonSet"}, {Group: "apps", Kind: "Deployment"}, {Group: "apps", Kind: "StatefulSet"}, {Group: "argoproj.io", Kind: "Rollout"},
}

// Rolls reports whether the objects of a kind replace their pods when spec.template changes.
func Rolls(kind schema.GroupKind) bool { return slices.Contains(rolling, kind) }

// ConfigurationOf returns the ConfigMaps and Secrets that the pods of a workload mount or read. It
// returns none for a kind that does not roll its pods.
func ConfigurationOf(workload Ref, manifest tree.Object) (refs []Ref) {
	if !Rolls(workload.GroupKind()) {
		return nil
	}
	pod := tree.At("spec", "template", "spec").Get(manifest)
	for kind, places := range map[string]tree.Paths{
		"ConfigMap": paths("volumes[*].configMap.name", "volumes[*].projected.sources[*].configMap.name",
			"containers[*].envFrom[*].configMapRef.name", "containers[*].env[*].valueFrom.configMapKeyRef.name",
			"initContainers[*].envFrom[*].configMapRef.name", "initContainers[*].env[*].valueFrom.configMapKeyRef.name"),
		"Secret": paths("volumes[*].secret.secretName", "volumes[*].projected.sources[*].secret.name",
			"containers[*].envFrom[*].secretRef.name", "containers[*].env[*].valueFrom.secretKeyRef.name",
			"initContainers[*].envFrom[*].secretRef.name", "initContainers[*].env[*].valueFrom.secretKeyRef.name"),
	} {
		for _, pattern := range places {
			for _, place := range pattern.Expand(pod) {
				name, _ := tree.ScalarText(place.Get(pod))
				refs = append(refs, Ref{APIVersion: "v1", Kind: kind, Namespace: workload.Namespace, Name: name})
			}
		}
	}
	return refs
}
