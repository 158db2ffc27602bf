package wait

import (
	"cmp"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// rerun is the remedy for an object that runs once, and has failed.
const rerun = "It does not run again by itself: correct the cause, then apply with -replace"

// Failed reports whether a wait has ended with the object's own word that it has failed for good.
// A timeout is no such word.
func Failed(err error) bool {
	_, failed := errors.AsType[*failure](err)
	return failed
}

// HasFailed reports whether an object is a Job or a Pod that has run, and has failed for good.
func HasFailed(live tree.Object) bool { return runsToAnEnd(live) && failureOf(live) != nil }

func runsToAnEnd(live tree.Object) bool { return RunsToAnEnd(kinds.RefOf(live)) }

func hasCompleted(live tree.Object) bool {
	return runsToAnEnd(live) && rulesOf(live).completed(live) == ""
}

func podSucceeded(pod tree.Object) string {
	phase := tree.Text(pod, "status", "phase")
	switch {
	case phase != "Succeeded":
		return joinWords(cmp.Or(phase, "Pending"), podTrouble(pod))
	case kinds.IsTerminating(pod) && tree.Text(pod, "spec", "restartPolicy") == "Always":
		// The kubelet gives this phase to a server that stops cleanly, too.
		return beingDeleted
	}
	return ""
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
		return &failure{"the Job has failed", reasonOf(failed), rerun}
	}
	return nil
}

// RunsToAnEnd reports whether an object is a Job or a Pod, which runs once when it is created.
func RunsToAnEnd(ref kinds.Ref) bool { return builtInRules[ref.GroupKind()].completed != nil }
