// Package kinds names objects, and holds the one table of what is particular
// to a kind. Everything that the table does not mention comes from the cluster.
package kinds

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/tree"
)

// Rules is what is particular to one kind. The zero value suits most kinds.
type Rules struct {
	// Phase places the kind in a bundle. It is empty for those that go with the workloads.
	Phase Phase
	// Sensitive is the default for sensitive_fields.
	Sensitive tree.Paths
	// Alias is a field that the server folds into another and never stores.
	Alias *Alias
	// Mirror is a pair of fields that the server fills from each other.
	Mirror *Mirror
	// Bulk is left out of a managed object's copy in state.
	Bulk tree.Paths
	// Reserved fields hold values that only one object may have at a time.
	Reserved tree.Paths
	// Stock is the name of an object that the cluster makes, and records no writer of.
	Stock string
	// Permanent are the names of the objects that the server never deletes.
	Permanent []string
	// Injected fields hold a CA bundle that a controller may fill in.
	Injected tree.Paths
	// Fillable maps may be declared with empty values, for a controller to fill in.
	Fillable tree.Paths
	// Admits means that the kind's objects decide what admission lets through.
	Admits bool
	// RunsToAnEnd means that an object runs once, when it is created.
	RunsToAnEnd bool
	// SafeToOrphan means that the data stays in use if the object's dependents outlive it.
	SafeToOrphan bool

	// Immutable returns the fields of an object that the server is expected to refuse to
	// change. It serves where no dry run is possible, and the server still decides.
	Immutable func(object tree.Object) tree.Paths
	// OnlyAnew finds a change that the server takes, but that only a new object can make good.
	OnlyAnew func(before, after tree.Object) (field tree.Path, reason string)
	// Aftermath says what else people should know when a change of these fields replaces the object.
	Aftermath func(fields tree.Paths) string
	// DeletesItself reports whether the cluster deletes the object once it has done its work.
	DeletesItself func(manifest tree.Object) bool
	// Contents returns the objects with data that go when this one is deleted.
	Contents func(live tree.Object) Contents
	// Unsent returns declared fields that say nothing, and would only do harm.
	Unsent func(manifest tree.Object) tree.Paths
	// HoldsData reports whether deleting the object may destroy data.
	HoldsData func(object tree.Object) bool
	// Needs returns an object that must exist before this one is written.
	Needs func(manifest tree.Object) (Ref, bool)
	// Refers returns the objects without which admission may refuse this one.
	Refers func(manifest tree.Object) []Identity
	// Lacks says what a written object still lacks to be of use, or "".
	// An error means that it never will be.
	Lacks func(live tree.Object) (string, error)
	// Defines returns the kinds that the object makes the cluster serve.
	Defines func(object tree.Object) []schema.GroupVersionKind
}

// Namespace is the kind of that name.
var Namespace = schema.GroupKind{Kind: "Namespace"}

var table = map[schema.GroupKind]Rules{
	{Kind: "ConfigMap"}:             {Phase: Configuration, Immutable: frozenData},
	{Kind: "LimitRange"}:            {Phase: Configuration, Admits: true},
	Namespace:                       {Phase: Definitions, HoldsData: always, Contents: claimsIn, Admits: true, Permanent: []string{"default", "kube-public", "kube-system"}},
	{Kind: "PersistentVolume"}:      {Phase: Configuration, HoldsData: always, Immutable: fields("spec")},
	{Kind: "PersistentVolumeClaim"}: {Phase: Configuration, HoldsData: always, Immutable: fields("spec")},
	{Kind: "Pod"}:                   {RunsToAnEnd: true, Refers: podClasses, Immutable: fields("spec")},
	{Kind: "ResourceQuota"}:         {Phase: Configuration, Admits: true, Immutable: fields("spec.scopes")},
	{Kind: "ServiceAccount"}:        {Phase: Accounts, Stock: "default"},
	{Kind: "Secret"}: {
		Phase:     Configuration,
		Sensitive: paths("data", "stringData"),
		Alias:     &Alias{Plain: "stringData", Encoded: "data"},
		Fillable:  paths("data"),
		Immutable: secretImmutable,
		OnlyAnew:  otherAccount,
		Needs:     tokenAccount,
		Lacks:     tokenLacks,
	},
	{Kind: "Service"}: {
		Phase:     Configuration,
		Reserved:  paths("spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort", "spec.ports[*].nodePort"),
		Immutable: fields("spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort", "spec.ipFamilies", "spec.loadBalancerClass"),
		OnlyAnew:  stopsBeingHeadless,
	},
	{Group: "apps", Kind: "DaemonSet"}:  {Immutable: fields("spec.selector")},
	{Group: "apps", Kind: "Deployment"}: {Immutable: fields("spec.selector")},
	{Group: "apps", Kind: "ReplicaSet"}: {Immutable: fields("spec.selector")},
	{Group: "apps", Kind: "StatefulSet"}: {
		HoldsData: hasClaims, SafeToOrphan: true,
		Immutable: fields("spec.podManagementPolicy", "spec.selector", "spec.serviceName", "spec.volumeClaimTemplates"),
		Aftermath: statefulSetAftermath,
	},
	{Group: "batch", Kind: "Job"}: {
		Immutable: fields("spec.backoffLimitPerIndex", "spec.completionMode", "spec.completions", "spec.managedBy",
			"spec.podFailurePolicy", "spec.selector", "spec.successPolicy", "spec.template"),
		RunsToAnEnd:   true,
		DeletesItself: func(job tree.Object) bool { return tree.At("spec", "ttlSecondsAfterFinished").Get(job) != nil },
	},
	{Group: "discovery.k8s.io", Kind: "EndpointSlice"}:  {Immutable: fields("addressType")},
	{Group: "networking.k8s.io", Kind: "IngressClass"}:  {Phase: Configuration, Immutable: fields("spec.controller")},
	{Group: "networking.k8s.io", Kind: "NetworkPolicy"}: {Phase: Configuration},
	{Group: "policy", Kind: "PodDisruptionBudget"}:      {Phase: Configuration},
	{Group: "resource.k8s.io", Kind: "DeviceClass"}:     {Phase: Configuration},
	{Group: "node.k8s.io", Kind: "RuntimeClass"}:        {Phase: Configuration, Immutable: fields("handler")},
	{Group: "scheduling.k8s.io", Kind: "PriorityClass"}: {Phase: Configuration, Immutable: fields("preemptionPolicy", "value"), Reserved: paths("globalDefault")},
	{Group: storage, Kind: "CSIDriver"}:                 {Phase: Accounts, Immutable: fields("spec.attachRequired", "spec.volumeLifecycleModes")},
	{Group: storage, Kind: "StorageClass"}: {
		Phase:     Accounts,
		Unsent:    emptyParameters,
		Immutable: fields("parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"),
	},
	{Group: storage, Kind: "VolumeAttributesClass"}: {Phase: Accounts, Immutable: fields("driverName", "parameters")},
	{Group: rbac, Kind: "Role"}:                     {Phase: Accounts},
	{Group: rbac, Kind: "ClusterRole"}:              {Phase: Accounts, Unsent: aggregatedRules},
	{Group: rbac, Kind: "ClusterRoleBinding"}:       {Phase: Configuration, Immutable: fields("roleRef"), Refers: boundRole},
	{Group: rbac, Kind: "RoleBinding"}:              {Phase: Configuration, Immutable: fields("roleRef"), Refers: boundRole},
	{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}: {
		Phase:     Definitions,
		Bulk:      paths("spec.versions[*].schema"),
		Injected:  paths("spec.conversion.webhook.clientConfig.caBundle"),
		Immutable: fields("spec.names.kind", "spec.scope"),
		HoldsData: always,
		Contents:  objectsOf,
		Lacks:     definitionLacks,
		Defines:   definedKinds,
	},
	{Group: "apiregistration.k8s.io", Kind: "APIService"}:        {Phase: Interceptors, Injected: paths("spec.caBundle")},
	{Group: admission, Kind: "MutatingWebhookConfiguration"}:     webhooks,
	{Group: admission, Kind: "ValidatingWebhookConfiguration"}:   webhooks,
	{Group: admission, Kind: "MutatingAdmissionPolicy"}:          {Phase: Interceptors, Admits: true},
	{Group: admission, Kind: "MutatingAdmissionPolicyBinding"}:   {Phase: Interceptors, Admits: true},
	{Group: admission, Kind: "ValidatingAdmissionPolicy"}:        {Phase: Interceptors, Admits: true},
	{Group: admission, Kind: "ValidatingAdmissionPolicyBinding"}: {Phase: Interceptors, Admits: true},
}

var webhooks = Rules{Phase: Interceptors, Admits: true, Injected: paths("webhooks[*].clientConfig.caBundle")}

const (
	rbac    = "rbac.authorization.k8s.io"
	storage = "storage.k8s.io"
)

// For returns the rules of a kind. Of its functions, only Aftermath, Contents,
// Defines, DeletesItself, Lacks and Refers may be nil.
func For(kind schema.GroupKind) Rules {
	rules := table[kind]
	if rules.HoldsData == nil {
		// Nobody knows what an operator deletes along with a custom resource.
		rules.HoldsData = func(tree.Object) bool { return !BuiltIn(kind.Group) }
	}
	if BuiltIn(kind.Group) {
		// Every kind that holds a pod's spec has it.
		rules.Mirror = podAccount
	}
	if rules.Immutable == nil {
		rules.Immutable = unlistedImmutable(kind)
	}
	if rules.OnlyAnew == nil {
		rules.OnlyAnew = func(_, _ tree.Object) (tree.Path, string) { return nil, "" }
	}
	if rules.Unsent == nil {
		rules.Unsent = func(tree.Object) tree.Paths { return nil }
	}
	if rules.Needs == nil {
		rules.Needs = func(tree.Object) (Ref, bool) { return Ref{}, false }
	}
	return rules
}

const admission = "admissionregistration.k8s.io"

// paths reads only dots and [*]. The full parser would add to every start of the provider.
func paths(texts ...string) tree.Paths {
	parsed := make(tree.Paths, len(texts))
	for i, text := range texts {
		for part := range strings.SplitSeq(text, ".") {
			key, isList := strings.CutSuffix(part, "[*]")
			if parsed[i] = append(parsed[i], tree.Key(key)); isList {
				parsed[i] = append(parsed[i], tree.Every{})
			}
		}
	}
	return parsed
}

func always(tree.Object) bool { return true }

// hasClaims also counts the claims that outlive a StatefulSet, since its successor may start on empty ones.
func hasClaims(set tree.Object) bool {
	return !tree.IsZero(tree.At("spec", "volumeClaimTemplates").Get(set)) || tree.Text(set, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete"
}

// aggregatedRules keeps `rules: []` from wiping what the aggregation controller collects.
func aggregatedRules(role tree.Object) tree.Paths {
	if role["aggregationRule"] != nil && tree.IsZero(role["rules"]) {
		return tree.Paths{tree.At("rules")}
	}
	return nil
}

// emptyParameters keeps `parameters: {}`, which is not stored, from passing for a change to an immutable field.
func emptyParameters(class tree.Object) tree.Paths {
	if tree.IsZero(class["parameters"]) {
		return tree.Paths{tree.At("parameters")}
	}
	return nil
}
