package wait

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

const beingDeleted = "it is being deleted"

// unready says why an object is not fit for use, or "" if it is. A failure
// comes beside the reason if it never will be.
func (r Request) unready(live tree.Object) (string, *failure) {
	rules, kind := rulesOf(live), kinds.RefOf(live).GroupKind()
	switch {
	case hasCompleted(live):
		// It has done its work, even if it is being cleaned up.
		return "", nil
	case kinds.IsTerminating(live):
		return beingDeleted, nil
	case r.idle || rules.static != nil && rules.static(live):
		return "", nil
	case rules.ready != nil:
		return cmp.Or(staleStatus(live), rules.ready(live)), nil
	case !kinds.BuiltIn(kind.Group):
		return customUnready(live, r.Schema)
	}
	if stale := staleStatus(live); stale != "" {
		return stale, nil
	}
	if lacks := kinds.For(kind).Lacks; lacks != nil {
		// Where this fails, kstatus does too.
		if missing, _ := lacks(live); missing != "" {
			return "it lacks " + missing, nil
		}
	}
	return byKstatus(live)
}

func byKstatus(live tree.Object) (string, *failure) {
	result, err := status.Compute(&unstructured.Unstructured{Object: live})
	switch {
	case err != nil:
		return "its status is unusual", unconventional(err.Error())
	case result.Status == status.FailedStatus:
		// kstatus gives a failure as one Stalled condition.
		return "it has failed", givenUp(joinWords(result.Conditions[0].Reason, result.Message))
	case result.Status != status.CurrentStatus:
		return cmp.Or(result.Message, "its controller is at work"), nil
	}
	return "", nil
}

func unconventional(why string) *failure {
	return &failure{"its status does not follow Kubernetes' conventions", why, "Wait for fields instead"}
}

func givenUp(why string) *failure {
	return &failure{"its controller has given up", why, "Correct the cause, then run again"}
}

func serviceReady(service tree.Object) string {
	if tree.Text(service, "spec", "type") != "LoadBalancer" {
		return ""
	}
	return hasAddress(service)
}

func hasAddress(live tree.Object) string {
	for _, ingress := range listAt(live, tree.At("status", "loadBalancer", "ingress")) {
		if tree.Text(ingress, "ip") != "" || tree.Text(ingress, "hostname") != "" {
			return ""
		}
	}
	return "status.loadBalancer.ingress has no address"
}
