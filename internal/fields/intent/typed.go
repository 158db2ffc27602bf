package intent

import (
	"slices"

	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/openapi"
)

// A typed resource of hashicorp/kubernetes writes more than its configuration says, and managedFields do
// not tell the two apart. These tables do, by the name of the field.

// typedDefaults are the values that a typed resource, or the server under its name, gives to the fields
// that a configuration leaves out. A field may also get its zero value.
var typedDefaults = map[string][]any{
	"allocateLoadBalancerNodePorts": {true},
	"allowPrivilegeEscalation":      {true},
	"allowVolumeExpansion":          {true},
	"apiGroup":                      {"rbac.authorization.k8s.io"},
	"apiVersion":                    {"v1"},
	"automountServiceAccountToken":  {true},
	"backoffLimit":                  {int64(6)},
	"completions":                   {int64(1)},
	"concurrencyPolicy":             {"Allow"},
	"defaultMode":                   {int64(0o644)},
	"divisor":                       {"0", "1"},
	"dnsPolicy":                     {"ClusterFirst"},
	"enableServiceLinks":            {true},
	"expirationSeconds":             {int64(3600)},
	"failedJobsHistoryLimit":        {int64(1)},
	"failureThreshold":              {int64(3)},
	"kind":                          {"PersistentVolumeClaim"},
	"maxSurge":                      {"25%"},
	"maxUnavailable":                {"25%", int64(1)},
	"mountPropagation":              {"None"},
	"namespace":                     {"default"},
	"operator":                      {"Equal"},
	"parallelism":                   {int64(1)},
	"path":                          {"/"},
	"pathType":                      {"ImplementationSpecific"},
	"periodSeconds":                 {int64(10)},
	"phase":                         {"Pending"},
	"policies":                      {[]any{scalingPolicy("Percent", 100)}, []any{scalingPolicy("Pods", 4), scalingPolicy("Percent", 100)}},
	"progressDeadlineSeconds":       {int64(600)},
	"protocol":                      {"TCP"},
	"resources":                     {tree.Object{}},
	"restartPolicy":                 {"Always"},
	"revisionHistoryLimit":          {int64(10)},
	"schedulerName":                 {"default-scheduler"},
	"scheme":                        {"HTTP"},
	"scope":                         {"*"},
	"securityContext":               {tree.Object{}},
	"selectPolicy":                  {"Max"},
	"sessionAffinity":               {"None"},
	"sizeLimit":                     {"0"},
	"successThreshold":              {int64(1)},
	"successfulJobsHistoryLimit":    {int64(3)},
	"terminationGracePeriodSeconds": {int64(30)},
	"terminationMessagePath":        {"/dev/termination-log"},
	"timeoutSeconds":                {int64(1)},
	"type":                          {"ClusterIP", "Opaque", "RollingUpdate"},
	"volumeMode":                    {"Filesystem"},
	"whenDeleted":                   {"Retain"},
	"whenScaled":                    {"Retain"},
}

// scalingPolicy returns one of those that the server gives an autoscaler whose behavior is empty.
func scalingPolicy(kind string, value int64) tree.Object {
	return tree.Object{"type": kind, "value": value, "periodSeconds": int64(15)}
}

// typedComputed are the fields that keep whatever value the server once gave them.
var typedComputed = []string{
	"completionMode", "externalTrafficPolicy", "imagePullPolicy", "internalTrafficPolicy", "ipFamilyPolicy",
	"podManagementPolicy", "podReplacementPolicy", "serviceAccount", "targetPort", "terminationMessagePolicy",
}

// typedSets are the lists whose items a typed resource sends in an order of its own.
var typedSets = []string{
	"accessModes", "addresses", "apiGroups", "externalIPs", "imagePullSecrets", "loadBalancerSourceRanges", "matchLabelKeys", "monitors", "mountOptions",
	"namespaces", "notReadyAddresses", "ports", "resourceNames", "resources", "scopes", "subsets", "supplementalGroups", "targetWWNs", "values", "verbs",
}

// typedZeros are the fields in which a zero value is always the user's.
var typedZeros = []string{"replicas", "runAsGroup", "runAsUser"}

func isTypedDefault(name string, v any) bool {
	defaults := typedDefaults[name]
	isZero := tree.IsScalar(v) && tree.IsZero(v) && !slices.Contains(typedZeros, name) && !slices.Contains(defaults, true)
	return isZero || slices.Contains(typedComputed, name) || slices.ContainsFunc(defaults, func(other any) bool { return tree.Equal(v, other) })
}

// dropTypedDefaults takes out of a value what a typed resource may have written by itself, and the
// structs that held nothing else. The entries of maps and the items of lists are always the user's.
func dropTypedDefaults(v any, schema *openapi.Schema) {
	if list, isList := v.([]any); isList {
		for _, item := range list {
			dropTypedDefaults(item, schema.Child(tree.Every{}))
		}
	}
	object, _ := v.(tree.Object)
	for key, child := range object {
		hadFields := tree.Len(child) > 0
		dropTypedDefaults(child, schema.Child(tree.Key(key)))
		if schema.Names(key) && (isTypedDefault(key, child) || hadFields && tree.Len(child) == 0) {
			delete(object, key)
		}
	}
}

// isWrittenAs reports whether a typed resource may have made the live value out of the declared one: it
// has added fields, and changed the order of sets, and no more. Name is that of the value's field.
func isWrittenAs(declared, live any, name string, schema *openapi.Schema) bool {
	switch declared := declared.(type) {
	case tree.Object:
		fields, _ := live.(tree.Object)
		for key, child := range declared {
			if !isWrittenAs(child, fields[key], key, schema.Child(tree.Key(key))) {
				return false
			}
		}
		return true
	case []any:
		items, _ := live.([]any)
		if name == "tolerations" {
			declared, items = slices.DeleteFunc(slices.Clone(declared), isAdmitted), slices.DeleteFunc(slices.Clone(items), isAdmitted)
		}
		return areWrittenAs(declared, items, slices.Contains(typedSets, name), schema.Child(tree.Every{}))
	}
	isUnset := live == nil && tree.IsZero(declared) || declared == "" && isTypedDefault(name, live)
	return isUnset || declared == morph.Placeholder && live != nil || drift.SameScalar(declared, live, schema)
}

// isAdmitted recognises the tolerations that admission gives a Pod, and that no update may take away.
func isAdmitted(toleration any) bool {
	return slices.Contains([]string{"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"}, tree.Text(toleration, "key")) &&
		tree.Equal(tree.At("tolerationSeconds").Get(toleration), int64(300))
}

func areWrittenAs(declared, live []any, isSet bool, schema *openapi.Schema) bool {
	left := slices.Clone(live)
	for _, item := range declared {
		if item == nil {
			continue
		}
		at := slices.IndexFunc(left, func(other any) bool { return isWrittenAs(item, other, "", schema) })
		if at < 0 || at > 0 && !isSet {
			return false
		}
		left = slices.Delete(left, at, at+1)
	}
	return len(left) == 0
}
