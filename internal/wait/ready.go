package wait

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// unready says why an object is not fit for use, or "" if it is. A failure
// comes beside the reason if it never will be.
func unready(live tree.Object, schema *openapi.Schema) (string, *failure) {
	if kinds.IsTerminating(live) {
		return "it is being deleted", nil
	}
	kind := kinds.RefOf(live).GroupKind()
	if !kinds.BuiltIn(kind.Group) {
		return customUnready(live, schema)
	}
	if stale := staleStatus(live); stale != "" {
		return stale, nil
	}
	if ready := rulesOf(live).ready; ready != nil {
		return ready(live), nil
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
	result, err := status.Compute(&unstructured.Unstructured{Object: withoutMetadata(live)})
	switch {
	case err != nil:
		return "its status is unusual", &failure{"its status does not follow Kubernetes' conventions", err.Error(), "Wait for fields instead"}
	case result.Status == status.FailedStatus:
		// kstatus gives a failure as one Stalled condition.
		why := joinWords(result.Conditions[0].Reason, result.Message)
		return "it has failed", &failure{"its controller has given up", why, "Correct the cause, then run again"}
	case result.Status != status.CurrentStatus:
		return cmp.Or(result.Message, "its controller is at work"), nil
	}
	return "", nil
}

// withoutMetadata keeps kstatus from comparing generations again: it fails
// on one that is written as text.
func withoutMetadata(live tree.Object) tree.Object {
	shallow := maps.Clone(live)
	delete(shallow, "metadata")
	return shallow
}

// customUnready mends kstatus, which takes a custom resource for ready before
// its controller has said a word, and does not see that a condition is stale.
func customUnready(live tree.Object, schema *openapi.Schema) (string, *failure) {
	for _, decisive := range []string{"Stalled", "Ready"} {
		if condition := kinds.Condition(live, decisive); statusOf(condition) == "True" && staleCondition(live, condition) != "" {
			return staleCondition(live, condition), nil
		}
	}
	seen, failed := byKstatus(live)
	switch {
	case failed != nil:
		return seen, failed
	case kinds.Condition(live, "Ready") != nil:
		return cmp.Or(staleStatus(live), Condition{"Ready", "True"}.unmet(live), seen), nil
	}
	return cmp.Or(staleStatus(live), seen, unreported(live, schema)), nil
}

// unreported asks for a condition of this generation, if the schema has room
// for any. Unknown does not count: a CRD may give that as a default.
func unreported(live tree.Object, schema *openapi.Schema) string {
	conditions := listAt(live, conditionsPath)
	reported := slices.ContainsFunc(conditions, func(condition any) bool {
		return statusOf(condition) != "Unknown" && staleCondition(live, condition) == ""
	})
	switch {
	case reported || len(conditions) == 0 && !schema.At(statusPath).Names("conditions"):
		return ""
	case len(conditions) == 0:
		return "it reports no conditions"
	}
	return "its conditions are all unknown or of an older generation"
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

func jobComplete(job tree.Object) string {
	switch {
	case statusOf(kinds.Condition(job, "Complete")) == "True":
		return ""
	case tree.At("spec", "suspend").Get(job) == true:
		return "the Job is suspended"
	}
	return fmt.Sprintf("the Job is not complete: %d active, %d succeeded, %d failed",
		count(job, "active"), count(job, "succeeded"), count(job, "failed"))
}

func jobFailed(job tree.Object) *failure {
	if failed := kinds.Condition(job, "Failed"); statusOf(failed) == "True" {
		return &failure{"the Job has failed", reasonOf(failed), "Correct the cause, then replace the Job: it does not run again by itself"}
	}
	return nil
}
