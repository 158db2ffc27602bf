package kinds

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/tree"
)

// A Scope says whether the objects of a kind live in namespaces. The provider
// asks the cluster; this is for bundles and convert, which have none.
type Scope int

// What can be told of a kind without a cluster.
const (
	UnknownScope Scope = iota // a custom kind whose CRD is not at hand
	Namespaced
	ClusterScoped
)

// clusterScoped lists the built-in kinds, by group, that have no namespace.
// The keys of a bundle depend on it, and they are addresses in users' state:
// add a kind when Kubernetes does, and never remove one.
var clusterScoped = map[string][]string{
	"": {"ComponentStatus", "Namespace", "Node", "PersistentVolume"},
	admission: {
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	},
	"apiextensions.k8s.io":         {"CustomResourceDefinition"},
	"apiregistration.k8s.io":       {"APIService"},
	"authentication.k8s.io":        {"SelfSubjectReview", "TokenReview"},
	"authorization.k8s.io":         {"SelfSubjectAccessReview", "SelfSubjectRulesReview", "SubjectAccessReview"},
	"certificates.k8s.io":          {"CertificateSigningRequest", "ClusterTrustBundle"},
	"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
	"internal.apiserver.k8s.io":    {"StorageVersion"},
	"networking.k8s.io":            {"IPAddress", "IngressClass", "ServiceCIDR"},
	"node.k8s.io":                  {"RuntimeClass"},
	"policy":                       {"PodSecurityPolicy"},
	"rbac.authorization.k8s.io":    {"ClusterRole", "ClusterRoleBinding"},
	"resource.k8s.io":              {"DeviceClass", "DeviceTaintRule", "ResourcePoolStatusRequest", "ResourceSlice"},
	"scheduling.k8s.io":            {"PriorityClass"},
	"storage.k8s.io":               {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"},
	"storagemigration.k8s.io":      {"StorageVersionMigration"},
}

// A Catalog holds the CRDs among a set of objects, by the kind that each defines.
type Catalog map[schema.GroupKind]tree.Object

// Add notes an object, if it defines a kind.
func (c Catalog) Add(object tree.Object) {
	if defines := For(RefOf(object).GroupKind()).Defines; defines != nil {
		for _, kind := range defines(object) {
			c[kind.GroupKind()] = object
		}
	}
}

// Scope returns the scope of a kind that is built in or in the catalog.
func (c Catalog) Scope(kind schema.GroupKind) Scope {
	switch {
	case slices.Contains(clusterScoped[kind.Group], kind.Kind), tree.Text(c[kind], "spec", "scope") == "Cluster":
		return ClusterScoped
	case BuiltIn(kind.Group), c[kind] != nil:
		return Namespaced
	}
	return UnknownScope
}

// Place writes namespace, unless it is empty, into an object that names none
// and may need one. It returns the object's name, in which a kind of unknown
// scope counts as namespaced.
func (c Catalog) Place(object tree.Object, namespace string) Ref {
	ref := RefOf(object)
	namespaced := c.Scope(ref.GroupKind()) != ClusterScoped
	if namespaced && ref.Namespace == "" && namespace != "" {
		ref.Namespace = namespace
		tree.At("metadata", "namespace").Set(object, namespace)
	}
	return ref.Scoped(namespaced)
}
