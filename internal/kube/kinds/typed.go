package kinds

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
)

type typedKind struct{ apiVersion, kind string }

// typedKinds are hashicorp/kubernetes's resources that stand for one whole
// object. A name without a version stands for all of its versions. Each maps to
// a version that current clusters serve, whichever the resource wrote.
var typedKinds = map[string]typedKind{
	"kubernetes_api_service":                         {"apiregistration.k8s.io/v1", "APIService"},
	"kubernetes_cluster_role":                        {"rbac.authorization.k8s.io/v1", "ClusterRole"},
	"kubernetes_cluster_role_binding":                {"rbac.authorization.k8s.io/v1", "ClusterRoleBinding"},
	"kubernetes_config_map":                          {"v1", "ConfigMap"},
	"kubernetes_cron_job":                            {"batch/v1", "CronJob"},
	"kubernetes_csi_driver":                          {"storage.k8s.io/v1", "CSIDriver"},
	"kubernetes_daemon_set":                          {"apps/v1", "DaemonSet"},
	"kubernetes_daemonset":                           {"apps/v1", "DaemonSet"},
	"kubernetes_deployment":                          {"apps/v1", "Deployment"},
	"kubernetes_endpoint_slice":                      {"discovery.k8s.io/v1", "EndpointSlice"},
	"kubernetes_endpoints":                           {"v1", "Endpoints"},
	"kubernetes_horizontal_pod_autoscaler":           {"autoscaling/v2", "HorizontalPodAutoscaler"},
	"kubernetes_horizontal_pod_autoscaler_v1":        {"autoscaling/v1", "HorizontalPodAutoscaler"},
	"kubernetes_ingress":                             {"networking.k8s.io/v1", "Ingress"},
	"kubernetes_ingress_class":                       {"networking.k8s.io/v1", "IngressClass"},
	"kubernetes_job":                                 {"batch/v1", "Job"},
	"kubernetes_limit_range":                         {"v1", "LimitRange"},
	"kubernetes_mutating_webhook_configuration":      {"admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"},
	"kubernetes_namespace":                           {"v1", "Namespace"},
	"kubernetes_network_policy":                      {"networking.k8s.io/v1", "NetworkPolicy"},
	"kubernetes_persistent_volume":                   {"v1", "PersistentVolume"},
	"kubernetes_persistent_volume_claim":             {"v1", "PersistentVolumeClaim"},
	"kubernetes_pod":                                 {"v1", "Pod"},
	"kubernetes_pod_disruption_budget":               {"policy/v1", "PodDisruptionBudget"},
	"kubernetes_priority_class":                      {"scheduling.k8s.io/v1", "PriorityClass"},
	"kubernetes_replication_controller":              {"v1", "ReplicationController"},
	"kubernetes_resource_quota":                      {"v1", "ResourceQuota"},
	"kubernetes_role":                                {"rbac.authorization.k8s.io/v1", "Role"},
	"kubernetes_role_binding":                        {"rbac.authorization.k8s.io/v1", "RoleBinding"},
	"kubernetes_runtime_class":                       {"node.k8s.io/v1", "RuntimeClass"},
	"kubernetes_secret":                              {"v1", "Secret"},
	"kubernetes_service":                             {"v1", "Service"},
	"kubernetes_service_account":                     {"v1", "ServiceAccount"},
	"kubernetes_stateful_set":                        {"apps/v1", "StatefulSet"},
	"kubernetes_storage_class":                       {"storage.k8s.io/v1", "StorageClass"},
	"kubernetes_validating_admission_policy":         {"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy"},
	"kubernetes_validating_admission_policy_binding": {"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding"},
	"kubernetes_validating_webhook_configuration":    {"admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"},
}

var versionSuffix = regexp.MustCompile(`_v\d(beta\d)?$`)

// Typed returns the kind of a typed resource of hashicorp/kubernetes, as a reference with no name.
func Typed(resourceType string) (Ref, bool) {
	typed, found := typedKinds[resourceType]
	if !found {
		typed, found = typedKinds[versionSuffix.ReplaceAllString(resourceType, "")]
	}
	return Ref{APIVersion: typed.apiVersion, Kind: typed.kind}, found
}

// dottedKeys are the maps whose keys may hold dots.
var dottedKeys = []string{"annotations", "data", "labels", "matchLabels", "stringData"}

// KubectlPath reads a path of kubectl_manifest, such as spec.ports.0.port. It does not set off a key that holds dots.
func KubectlPath(text string) (path tree.Path) {
	steps := strings.Split(text, ".")
	for i, step := range steps {
		if index, err := strconv.Atoi(step); err == nil {
			path = path.Child(tree.Index(index))
		} else if path = path.Child(tree.Key(step)); i+1 < len(steps) && slices.Contains(dottedKeys, step) {
			return path.Child(tree.Key(strings.Join(steps[i+1:], ".")))
		}
	}
	return path
}
