package kinds

import "terraform-provider-kubernetes/internal/tree"

// Helm marks the objects of a release with these annotations.
var (
	HelmRelease   = Annotations.Child(tree.Key("meta.helm.sh/release-name"))
	HelmNamespace = Annotations.Child(tree.Key("meta.helm.sh/release-namespace"))
)

// Helm keeps a record of each revision of a release in a Secret, and finds them by the label owner.
const (
	HelmOwner = "helm"
	// BundleOwner replaces HelmOwner when a bundle takes the release over.
	BundleOwner = "terraform"
)

// IsRecordOfBundle reports whether an object is a record of Helm's that a bundle's destroy will delete.
func IsRecordOfBundle(object tree.Object) bool {
	return object["type"] == "helm.sh/release.v1" && tree.Text(object, "metadata", "labels", "owner") == BundleOwner
}
