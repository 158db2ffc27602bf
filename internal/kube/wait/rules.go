package wait

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A rule says what an object shows in place of what is asked, or "" if that holds.
type rule func(live tree.Object) string

// rules is what is particular to waiting for one kind. The zero value leaves
// all to kstatus, and for a custom kind to [customUnready].
type rules struct {
	// ready stands in for those, where they are too generous or too strict.
	ready rule
	// needs names the conditions that a custom kind must report as true.
	needs []string
	// besides is what a custom kind must pass as well, even if it has a Ready condition.
	besides rule
	// static reports whether no controller will report on the object, which is then ready as written.
	static func(live tree.Object) bool
	// idle is static for an object of which only the rest of the cluster can tell.
	idle func(ctx context.Context, client *cluster.Client, live tree.Object) bool
	// rollout is what `kubectl rollout status` waits for.
	rollout rule
	// completed is set for a kind that runs to an end.
	completed rule
	// failed ends any wait that is not met.
	failed func(live tree.Object) *failure
	// namesGeneration means that the controller always sets status.observedGeneration.
	namesGeneration bool
	// runsPods means that spec.selector finds the object's pods.
	runsPods bool
}

// builtInRules has Kubernetes' own kinds, and [operatorRules] the others.
var builtInRules = map[schema.GroupKind]rules{
	{Kind: "PersistentVolumeClaim"}: {idle: awaitsFirstConsumer},
	{Kind: "Pod"}:                   {ready: podReady, completed: podSucceeded, failed: podFailed},
	{Kind: "Service"}:               {ready: serviceReady},

	{Group: "apps", Kind: "Deployment"}: {
		rollout: deploymentRollout, failed: deadlineExceeded, namesGeneration: true, runsPods: true,
	},
	{Group: "apps", Kind: "StatefulSet"}: {
		ready: statefulSetReady, rollout: statefulSetRollout, namesGeneration: true, runsPods: true,
	},
	{Group: "apps", Kind: "DaemonSet"}: {
		ready: daemonSetRollout, rollout: daemonSetRollout, namesGeneration: true, runsPods: true,
	},
	{Group: "apps", Kind: "ReplicaSet"}: {namesGeneration: true, runsPods: true},
	{Group: "batch", Kind: "Job"}:       {ready: jobComplete, completed: jobComplete, failed: jobFailed, runsPods: true},

	{Group: "policy", Kind: "PodDisruptionBudget"}:        {namesGeneration: true},
	{Group: "networking.k8s.io", Kind: "Ingress"}:         {ready: hasAddress},
	{Group: "apiregistration.k8s.io", Kind: "APIService"}: {ready: Condition{"Available", "True"}.mismatch},
}

// rulesOf returns the most specific entry that fits an object.
func rulesOf(live tree.Object) rules {
	kind := kinds.RefOf(live).GroupKind()
	if kinds.BuiltIn(kind.Group) {
		return builtInRules[kind]
	}
	for _, group := range patternsOf(kind.Group) {
		for _, name := range []string{kind.Kind, ""} {
			if found, listed := operatorRules[schema.GroupKind{Group: group, Kind: name}]; listed {
				return found
			}
		}
	}
	return rules{}
}

// patternsOf gives a.b.io, *.b.io, *.io and * for a.b.io.
func patternsOf(group string) []string {
	patterns := []string{group}
	for i, letter := range group {
		if letter == '.' {
			patterns = append(patterns, "*"+group[i:])
		}
	}
	return append(patterns, "*")
}
