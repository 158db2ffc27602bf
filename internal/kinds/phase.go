package kinds

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A Phase says when kubernetes_bundle writes an object. The objects of one go side by side.
type Phase int

// The phases, in the order of an apply.
const (
	Foundations   Phase = iota // other objects live in them or are typed by them
	Accounts                   // bindings, token Secrets and claims refer to them
	Configuration              // workloads mount them or run under them
	Workloads                  // and all else
	Interceptors               // they send requests to workloads that must run already
	OwnKinds                   // objects of the bundle's own CRDs, whose operator and webhooks are then in place
)

var phaseNames = [...]string{
	"namespaces and CRDs", "accounts, roles and storage classes", "configuration and storage", "workloads",
	"webhooks, policies and APIServices", "objects of the bundle's CRDs",
}

func (p Phase) String() string { return phaseNames[p] }

var earlyPhases = map[schema.GroupKind]Phase{
	{Kind: "ServiceAccount"}:                            Accounts,
	{Group: rbac, Kind: "ClusterRole"}:                  Accounts,
	{Group: rbac, Kind: "Role"}:                         Accounts,
	{Group: rbac, Kind: "ClusterRoleBinding"}:           Configuration,
	{Group: rbac, Kind: "RoleBinding"}:                  Configuration,
	{Kind: "ConfigMap"}:                                 Configuration,
	{Kind: "LimitRange"}:                                Configuration,
	{Kind: "PersistentVolume"}:                          Configuration,
	{Kind: "PersistentVolumeClaim"}:                     Configuration,
	{Kind: "ResourceQuota"}:                             Configuration,
	{Kind: "Secret"}:                                    Configuration,
	{Group: "node.k8s.io", Kind: "RuntimeClass"}:        Configuration,
	{Group: "scheduling.k8s.io", Kind: "PriorityClass"}: Configuration,
	{Group: storage, Kind: "StorageClass"}:              Accounts,
}

// Phase returns when the objects of a kind are written, in a bundle with these CRDs.
func (c Catalog) Phase(kind schema.GroupKind) Phase {
	if phase, isEarly := earlyPhases[kind]; isEarly {
		return phase
	}
	switch stage := table[kind].Stage; {
	case stage == Definitions:
		return Foundations
	case stage == Hooks:
		return Interceptors
	case c[kind] != nil:
		return OwnKinds
	}
	return Workloads
}
