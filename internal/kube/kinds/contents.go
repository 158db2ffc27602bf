package kinds

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/tree"
)

// Contents selects the objects that the cluster deletes along with another: all in a namespace, or else
// all of a kind. The zero value selects none.
type Contents struct {
	// Kind is the one that is sure to hold data. It has no version if none is served.
	Kind schema.GroupVersionKind
	// Namespace is empty for all of them.
	Namespace string
}

// Hold reports whether an object is among the contents.
func (c Contents) Hold(object Identity) bool {
	if c.Namespace != "" {
		return object.Namespace == c.Namespace
	}
	return object.GroupKind == c.Kind.GroupKind()
}

// Bystanders are the kinds that hold no data, but that people would miss after a Namespace's deletion.
var Bystanders = []schema.GroupVersionKind{
	{Version: "v1", Kind: "Secret"}, {Version: "v1", Kind: "Pod"}, {Group: "batch", Version: "v1", Kind: "Job"}, {Group: "batch", Version: "v1", Kind: "CronJob"},
	{Group: "apps", Version: "v1", Kind: "DaemonSet"}, {Group: "apps", Version: "v1", Kind: "Deployment"}, {Group: "apps", Version: "v1", Kind: "StatefulSet"},
}

// IsBystander reports whether a kind is one of the [Bystanders].
func IsBystander(kind schema.GroupKind) bool {
	return slices.ContainsFunc(Bystanders, func(bystander schema.GroupVersionKind) bool { return bystander.GroupKind() == kind })
}

// IsPermanent reports whether the server refuses to delete an object.
func IsPermanent(ref Ref) bool { return slices.Contains(table[ref.GroupKind()].Permanent, ref.Name) }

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
