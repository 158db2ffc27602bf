package kinds

import "terraform-provider-kubernetes/internal/tree"

// Places in the metadata of any kind.
var (
	NamespacePath   = tree.At("metadata", "namespace")
	UIDPath         = tree.At("metadata", "uid")
	ResourceVersion = tree.At("metadata", "resourceVersion")
	NamePath        = tree.At("metadata", "name")
	Annotations     = tree.At("metadata", "annotations")
	ManagedFields   = tree.At("metadata", "managedFields")
	// LastApplied is where client-side kubectl apply keeps a copy of the manifest, a Secret's values included.
	LastApplied = Annotations.Child(tree.Key("kubectl.kubernetes.io/last-applied-configuration"))
)

// Status is where controllers report on an object.
var Status = tree.At("status")

// ServerSet is the metadata that only the server writes.
var ServerSet = paths(
	"metadata.uid", "metadata.resourceVersion", "metadata.generation", "metadata.creationTimestamp",
	"metadata.deletionTimestamp", "metadata.deletionGracePeriodSeconds", "metadata.managedFields", "metadata.selfLink",
)

// notes is what kubectl, the workload controllers and the provider note on an object.
// Declared, it would show as drift after the next rollout.
var notes = tree.Paths{
	LastApplied,
	StampPath,
	KeptPath,
	UnfinishedPath,
	Annotations.Child(tree.Key("deployment.kubernetes.io/revision")),
	Annotations.Child(tree.Key("deprecated.daemonset.template.generation")),
}

// DropNotes takes those annotations out of an exported object.
func DropNotes(object tree.Object) {
	notes.Delete(object)
	DropEmptyAnnotations(object)
}

// DropEmptyAnnotations removes an empty map of annotations, which the server would not store.
func DropEmptyAnnotations(object tree.Object) {
	if tree.IsZero(Annotations.Get(object)) {
		tree.Paths{Annotations}.Delete(object)
	}
}
