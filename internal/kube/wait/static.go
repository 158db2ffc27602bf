package wait

import "terraform-provider-kubernetes/internal/tree"

// These tell of an object that no report is to be expected, though its schema has room for one.

func isSilent(live tree.Object) bool { return len(listAt(live, conditionsPath)) == 0 }

// hasNoBadNews suits Istio, which reports only in ambient mode or if it is told to.
func hasNoBadNews(live tree.Object) bool { return badCondition(live) == "" }

// hasNoAncestors suits a kind that gets a report only once a Gateway or its class refers to it.
func hasNoAncestors(live tree.Object) bool { return len(listAt(live, ancestorsPath)) == 0 }

// isSuspended holds for an object that Flux has been told to leave as it is.
func isSuspended(live tree.Object) bool { return tree.At("spec", "suspend").Get(live) == true }

// isSilentOrSuspended suits the kinds on which Flux reported only before 2.2.
func isSilentOrSuspended(live tree.Object) bool { return isSilent(live) || isSuspended(live) }

// isOCIOrSuspended heeds a report on an OCI repository, which Flux made only before 2.2.
func isOCIOrSuspended(repository tree.Object) bool {
	return tree.Text(repository, "spec", "type") == "oci" && isSilent(repository) || isSuspended(repository)
}

// isScheduled holds for a job of MariaDB's that is not complete until its hour has come.
func isScheduled(live tree.Object) bool { return tree.At("spec", "schedule").Get(live) != nil }
