package kinds

import (
	"slices"
	"strings"
)

// dottedBuiltIns is listed because the suffix proves nothing: CRDs such as
// gateway.networking.k8s.io share it.
var dottedBuiltIns = []string{
	admission, "apiextensions.k8s.io", "apiregistration.k8s.io", "authentication.k8s.io",
	"authorization.k8s.io", "certificates.k8s.io", "coordination.k8s.io", "discovery.k8s.io",
	"events.k8s.io", "flowcontrol.apiserver.k8s.io", "internal.apiserver.k8s.io", "lifecycle.k8s.io",
	"networking.k8s.io", "node.k8s.io", "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io",
	"storage.k8s.io", "storagemigration.k8s.io",
}

// BuiltIn reports whether a group is part of Kubernetes, so that no apply can
// add a kind or a field to it. A CRD's group must have a dot.
func BuiltIn(group string) bool {
	return !strings.Contains(group, ".") || slices.Contains(dottedBuiltIns, group)
}
