package wait

import (
	"cmp"
	"fmt"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

func deploymentRollout(deployment tree.Object) string {
	updated := count(deployment, "updatedReplicas")
	seen := cmp.Or(
		fewer(updated, wantedReplicas(deployment), "updated"),
		surplus(count(deployment, "replicas")-updated),
		fewer(count(deployment, "availableReplicas"), updated, "available"),
	)
	if seen != "" && tree.At("spec", "paused").Get(deployment) == true {
		return seen + ", and the Deployment is paused"
	}
	return seen
}

func deadlineExceeded(deployment tree.Object) *failure {
	if progress := kinds.Condition(deployment, "Progressing"); progress["reason"] == "ProgressDeadlineExceeded" {
		return &failure{"the rollout has exceeded its progress deadline", reasonOf(progress), "Correct the cause, or raise spec.progressDeadlineSeconds"}
	}
	return nil
}

func daemonSetRollout(set tree.Object) string {
	wanted := count(set, "desiredNumberScheduled")
	available := fewer(count(set, "numberAvailable"), wanted, "available")
	if updatesOnDelete(set) {
		return available
	}
	return cmp.Or(fewer(count(set, "updatedNumberScheduled"), wanted, "updated"), available)
}

func statefulSetRollout(set tree.Object) string {
	wanted := wantedReplicas(set)
	ready := fewer(count(set, "readyReplicas"), wanted, "ready")
	if updatesOnDelete(set) {
		return ready
	}
	// The pods below the partition keep the old revision.
	partition, partitioned := integerAt(set, "spec", "updateStrategy", "rollingUpdate", "partition")
	seen := cmp.Or(ready, fewer(count(set, "updatedReplicas"), wanted-partition, "updated"))
	if revision := tree.Text(set, "status", "updateRevision"); !partitioned && revision != tree.Text(set, "status", "currentRevision") {
		return cmp.Or(seen, "revision "+revision+" is not yet current")
	}
	return seen
}

// statefulSetReady differs from kstatus under OnDelete, where that asks for nothing at all.
func statefulSetReady(set tree.Object) string {
	return cmp.Or(statefulSetRollout(set), surplus(count(set, "replicas")-wantedReplicas(set)))
}

// updatesOnDelete holds for a workload whose pods change only when someone
// deletes them. Waiting for that could take for ever.
func updatesOnDelete(workload tree.Object) bool {
	return tree.Text(workload, "spec", "updateStrategy", "type") == "OnDelete"
}

func wantedReplicas(workload tree.Object) int64 {
	replicas, _ := integerAt(workload, "spec", "replicas")
	return replicas
}

// count reads a number in status, where a zero is left out.
func count(live tree.Object, field string) int64 {
	n, _ := integerAt(live, "status", field)
	return n
}

func fewer(have, want int64, state string) string {
	if have >= want {
		return ""
	}
	return fmt.Sprintf("%d of %d pods %s", have, want, state)
}

func surplus(pods int64) string {
	if pods <= 0 {
		return ""
	}
	return fmt.Sprintf("old pods still to stop: %d", pods)
}
