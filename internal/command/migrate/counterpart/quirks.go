package counterpart

import (
	"reflect"
	"slices"

	admission "k8s.io/api/admissionregistration/v1"
	apps "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscaling "k8s.io/api/autoscaling/v2"
	batch "k8s.io/api/batch/v1"
	core "k8s.io/api/core/v1"
	discovery "k8s.io/api/discovery/v1"
	networking "k8s.io/api/networking/v1"
	policy "k8s.io/api/policy/v1"
	rbac "k8s.io/api/rbac/v1"
	storage "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These tables have all in which the typed resources of hashicorp/kubernetes differ from Kubernetes' types.

// An argument is a name in the blocks that stand for one of Kubernetes' types.
type argument struct {
	owner reflect.Type
	name  string
}

func of[Owner any](name string) argument { return argument{reflect.TypeFor[Owner](), name} }

// renamed are the arguments that do not have their field's name.
var renamed = map[argument]string{
	of[apps.DaemonSetSpec]("strategy"):                         "updateStrategy",
	of[core.AzureDiskVolumeSource]("data_disk_uri"):            "diskURI",
	of[core.GlusterfsPersistentVolumeSource]("endpoints_name"): "endpoints",
	of[core.GlusterfsVolumeSource]("endpoints_name"):           "endpoints",
	of[core.RBDPersistentVolumeSource]("ceph_monitors"):        "monitors",
	of[core.RBDPersistentVolumeSource]("rados_user"):           "user",
	of[core.RBDPersistentVolumeSource]("rbd_image"):            "image",
	of[core.RBDPersistentVolumeSource]("rbd_pool"):             "pool",
	of[core.RBDVolumeSource]("ceph_monitors"):                  "monitors",
	of[core.RBDVolumeSource]("rados_user"):                     "user",
	of[core.RBDVolumeSource]("rbd_image"):                      "image",
	of[core.RBDVolumeSource]("rbd_pool"):                       "pool",
	of[core.Secret]("binary_data"):                             "data",
	of[core.Secret]("data"):                                    "stringData",
	of[storage.StorageClass]("storage_provisioner"):            "provisioner",
}

// wrappers are blocks whose arguments are fields of the block around them.
var wrappers = []argument{of[core.PersistentVolumeSpec]("persistent_volume_source"), of[metav1.LabelSelector]("label_selector")}

// neverSent are the arguments that the old provider accepts and does nothing with.
var neverSent = []argument{
	of[admission.Validation]("reason"),
	of[autoscaling.HorizontalPodAutoscalerSpec]("target_cpu_utilization_percentage"),
	of[core.AzureFileVolumeSource]("secret_namespace"),
	of[core.LocalObjectReference]("namespace"),
	of[core.Volume]("ceph_fs"),
	of[core.Volume]("local"),
	of[discovery.EndpointPort]("protocol"),
}

// sentOnlyIf are the arguments that it sends only while another one beside them has a certain value.
var sentOnlyIf = map[argument]struct{ name, value string }{
	of[autoscaling.MetricTarget]("average_utilization"):       {"type", "Utilization"},
	of[autoscaling.MetricTarget]("average_value"):             {"type", "AverageValue"},
	of[autoscaling.MetricTarget]("value"):                     {"type", "Value"},
	of[batch.JobSpec]("backoff_limit_per_index"):              {"completion_mode", "Indexed"},
	of[batch.JobSpec]("max_failed_indexes"):                   {"completion_mode", "Indexed"},
	of[core.SeccompProfile]("localhost_profile"):              {"type", "Localhost"},
	of[core.ServiceSpec]("allocate_load_balancer_node_ports"): {"type", "LoadBalancer"},
	of[core.ServiceSpec]("load_balancer_class"):               {"type", "LoadBalancer"},
}

// leftOutIf are the values that it takes for "not set", where Kubernetes would take them at their word.
var leftOutIf = map[argument]string{
	of[admission.ServiceReference]("path"):                                             `""`,
	of[admission.WebhookClientConfig]("url"):                                           `""`,
	of[batch.CronJobSpec]("timezone"):                                                  `""`,
	of[core.AzureFilePersistentVolumeSource]("secret_namespace"):                       `""`,
	of[core.EmptyDirVolumeSource]("size_limit"):                                        `""`,
	of[core.PersistentVolumeClaimSpec]("storage_class_name"):                           `""`,
	of[core.PersistentVolumeClaimSpec]("volume_name"):                                  `""`,
	of[core.PodSpec]("node_name"):                                                      `""`,
	of[core.PodSpec]("runtime_class_name"):                                             `""`,
	of[core.ServicePort]("app_protocol"):                                               `""`,
	of[core.ServiceSpec]("load_balancer_class"):                                        `""`,
	of[networking.IngressSpec]("ingress_class_name"):                                   `""`,
	of[networking.NetworkPolicyPort]("port"):                                           `""`,
	of[policy.PodDisruptionBudgetSpec]("max_unavailable"):                              `""`,
	of[policy.PodDisruptionBudgetSpec]("min_available"):                                `""`,
	of[core.Secret]("immutable"):                                                       "false",
	of[apiServiceReference]("port"):                                                    "0",
	of[autoscaling.HorizontalPodAutoscalerSpec]("min_replicas"):                        "0",
	of[autoscalingv1.HorizontalPodAutoscalerSpec]("min_replicas"):                      "0",
	of[autoscalingv1.HorizontalPodAutoscalerSpec]("target_cpu_utilization_percentage"): "0",
	of[batch.CronJobSpec]("starting_deadline_seconds"):                                 "0",
	of[batch.JobSpec]("active_deadline_seconds"):                                       "0",
	of[core.PodSpec]("active_deadline_seconds"):                                        "0",
	of[core.TopologySpreadConstraint]("min_domains"):                                   "0",
	of[networking.NetworkPolicyPort]("end_port"):                                       "0",
}

// A fallback is a default of the old provider's under which an object behaves differently than under Kubernetes' own.
type fallback struct {
	argument
	value string
	// where is nil if that is so wherever the argument stands.
	where func(place) bool
}

var fallbacks = []fallback{
	{of[apps.StatefulSetSpec]("revision_history_limit"), "0", nil},
	{of[autoscaling.HPAScalingRules]("stabilization_window_seconds"), "0", func(p place) bool { return p.name == "scale_down" }},
	{of[batch.JobSpec]("backoff_limit"), "6", func(p place) bool { return equals(p.body.Value("completion_mode"), "Indexed") != "false" }},
	{of[batch.JobSpec]("backoff_limit_per_index"), "0", nil},
	{of[batch.JobSpec]("completions"), "1", func(p place) bool { return len(p.body.All("parallelism", "completion_mode")) > 0 }},
	{of[batch.JobSpec]("max_failed_indexes"), "0", nil},
	{of[core.ObjectReference]("namespace"), `"default"`, func(p place) bool { return p.name != "secret" }},
	// A pod's own true overrules its account's false.
	{of[core.PodSpec]("automount_service_account_token"), "true", nil},
	{of[core.PodSpec]("restart_policy"), `"Never"`, func(p place) bool { return p.kind == "Job" || p.kind == "CronJob" }},
	{of[core.PodSpec]("termination_grace_period_seconds"), "0", func(p place) bool { return p.kind == "ReplicationController" }},
	{of[core.SeccompProfile]("type"), `"Unconfined"`, nil},
	// A container's false overrules its pod's true.
	{of[core.SecurityContext]("run_as_non_root"), "false", func(p place) bool {
		pod := p.outer.outer.body.Get("security_context")
		return len(p.body.Entries) > 0 && pod != nil && pod.Body.Get("run_as_non_root") != nil
	}},
	{of[core.TopologySpreadConstraint]("max_skew"), "1", nil},
	{of[core.TopologySpreadConstraint]("when_unsatisfiable"), `"DoNotSchedule"`, nil},
	{of[discovery.EndpointConditions]("ready"), "false", func(p place) bool { return len(p.body.Entries) > 0 }},
	{of[discovery.EndpointConditions]("serving"), "false", func(p place) bool { return len(p.body.Entries) > 0 }},
	{of[metav1.ObjectMeta]("name"), `"default"`, func(p place) bool { return p.isDefaultAccount }},
	{of[metav1.ObjectMeta]("namespace"), `"default"`, func(p place) bool { return p.isTopMetadata() && p.isNamespaced }},
	{of[networking.HTTPIngressPath]("path_type"), `"ImplementationSpecific"`, nil},
	{of[rbac.Subject]("namespace"), `"default"`, func(p place) bool { return !p.body.Value("kind").Is(`"User"`, `"Group"`) }},
	{of[storage.StorageClass]("allow_volume_expansion"), "true", nil},
}

// fallbacksAt returns those that apply in a block.
func fallbacksAt(p place) []fallback {
	return slices.DeleteFunc(slices.Clone(fallbacks), func(f fallback) bool { return f.owner != p.goType || f.where != nil && !f.where(p) })
}

// numbersAsText are the numbers that references to the old resource gave as text.
var numbersAsText = []argument{of[apps.DeploymentSpec]("replicas"), of[apps.StatefulSetSpec]("replicas")}
