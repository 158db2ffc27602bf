package wait

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A rule says what an object shows in place of what is asked, or "" if that holds.
type rule func(live tree.Object) string

// rules is what is particular to waiting for one kind. The zero value leaves all to kstatus.
type rules struct {
	// ready stands in for kstatus, where that is too generous or too strict.
	ready rule
	// rollout is what `kubectl rollout status` waits for.
	rollout rule
	// failed ends any wait that is not met.
	failed func(live tree.Object) *failure
	// namesGeneration means that the controller always sets status.observedGeneration.
	namesGeneration bool
	// runsPods means that spec.selector finds the object's pods.
	runsPods bool
}

var table = map[schema.GroupKind]rules{
	{Kind: "Pod"}:                                         {ready: podReady, failed: podFailed},
	{Kind: "Service"}:                                     {ready: serviceReady},
	{Group: "apps", Kind: "Deployment"}:                   {rollout: deploymentRollout, failed: deadlineExceeded, namesGeneration: true, runsPods: true},
	{Group: "apps", Kind: "StatefulSet"}:                  {ready: statefulSetReady, rollout: statefulSetRollout, namesGeneration: true, runsPods: true},
	{Group: "apps", Kind: "DaemonSet"}:                    {ready: daemonSetRollout, rollout: daemonSetRollout, namesGeneration: true, runsPods: true},
	{Group: "apps", Kind: "ReplicaSet"}:                   {namesGeneration: true, runsPods: true},
	{Group: "batch", Kind: "Job"}:                         {ready: jobComplete, failed: jobFailed, runsPods: true},
	{Group: "policy", Kind: "PodDisruptionBudget"}:        {namesGeneration: true},
	{Group: "networking.k8s.io", Kind: "Ingress"}:         {ready: hasAddress},
	{Group: "apiregistration.k8s.io", Kind: "APIService"}: {ready: Condition{"Available", "True"}.mismatch},
}

func rulesOf(live tree.Object) rules {
	return table[kinds.RefOf(live).GroupKind()]
}
