package wait

import (
	"cmp"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

func always(tree.Object) bool { return true }

func isSilent(live tree.Object) bool { return len(listAt(live, conditionsPath)) == 0 }

// isSuspended holds for an object that Flux has been told to leave as it is.
func isSuspended(live tree.Object) bool { return tree.At("spec", "suspend").Get(live) == true }

// isSilentOrSuspended suits the kinds on which Flux reported only before 2.2.
func isSilentOrSuspended(live tree.Object) bool { return isSilent(live) || isSuspended(live) }

func isOCIOrSuspended(repository tree.Object) bool {
	return tree.Text(repository, "spec", "type") == "oci" || isSuspended(repository)
}

// requestRefused finds the reasons after which cert-manager never looks at a CertificateRequest again.
func requestRefused(request tree.Object) *failure {
	if ready := kinds.Condition(request, "Ready"); ready["reason"] == "Failed" || ready["reason"] == "Denied" {
		return &failure{"the request was refused", reasonOf(ready), "Correct the cause, then make a new request"}
	}
	return nil
}

// argoRolloutHealthy goes on through a pause, as `kubectl argo rollouts status` does.
func argoRolloutHealthy(rollout tree.Object) string {
	phase := tree.Text(rollout, "status", "phase")
	if stale := staleWorkload(rollout); stale != "" || phase == "Healthy" {
		return stale
	}
	return joinWords("its phase is "+cmp.Or(phase, "not set"), tree.Text(rollout, "status", "message"))
}

func argoRolloutDegraded(rollout tree.Object) *failure {
	if tree.Text(rollout, "status", "phase") != "Degraded" || staleWorkload(rollout) != "" {
		return nil
	}
	why := tree.Text(rollout, "status", "message")
	return &failure{"the Rollout is degraded", why, "Correct the cause, then run again"}
}

// staleWorkload is [staleStatus] for the Deployment from which a Rollout takes its pod template.
func staleWorkload(rollout tree.Object) string {
	wanted := tree.Text(rollout, "metadata", "annotations", "rollout.argoproj.io/workload-generation")
	observed := tree.Text(rollout, "status", "workloadObservedGeneration")
	if tree.At("spec", "workloadRef").Get(rollout) == nil || wanted == observed {
		return ""
	}
	return "its controller has not seen the workload's change yet"
}
