package kinds

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/tree"
)

// Contents selects the objects that the cluster deletes along with another.
type Contents struct {
	// Kind has no version if none is served.
	Kind schema.GroupVersionKind
	// Namespace is empty for all of them.
	Namespace string
}

func claimsIn(namespace tree.Object) Contents {
	return Contents{Kind: schema.GroupVersionKind{Version: "v1", Kind: "PersistentVolumeClaim"}, Namespace: RefOf(namespace).Name}
}

// objectsOf prefers the storage version, which can be listed while a conversion webhook is down.
func objectsOf(crd tree.Object) Contents {
	kind := schema.GroupVersionKind{Group: tree.Text(crd, "spec", "group"), Kind: tree.Text(crd, "spec", "names", "kind")}
	versions, _ := tree.At("spec", "versions").Get(crd).([]any)
	for _, version := range versions {
		if tree.At("served").Get(version) == true && (kind.Version == "" || tree.At("storage").Get(version) == true) {
			kind.Version = tree.Text(version, "name")
		}
	}
	return Contents{Kind: kind}
}
