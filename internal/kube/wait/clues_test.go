package wait

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/tree"
)

func TestCluesAreFewAndTheLatestComeFirst(t *testing.T) {
	var pods []tree.Object
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		pod := fixture(t, "unschedulable pod")
		pod["metadata"] = tree.Object{"name": name}
		pods = append(pods, pod)
	}
	event := func(pod, reason, timeField, time string) tree.Object {
		return tree.Object{"involvedObject": tree.Object{"kind": "Pod", "name": pod}, "reason": reason, timeField: time}
	}
	events := []tree.Object{
		event("a", "FailedMount", "lastTimestamp", "2024-01-01T00:00:01Z"),
		event("a", "FailedScheduling", "eventTime", "2024-01-01T00:00:03.000001Z"),
		event("b", "FailedMount", "lastTimestamp", "2024-01-01T00:00:02Z"),
	}
	refusal := tree.Object{"type": "ReplicaFailure", "status": "True", "reason": "FailedCreate", "message": "exceeded quota"}
	deployment := tree.Object{"status": tree.Object{"conditions": []any{refusal}}}

	const want = `Pods cannot be created:
  - FailedCreate: exceeded quota

Pods that are not ready:
  - a: Pending: Unschedulable: no room
  - b: Pending: Unschedulable: no room
  - c: Pending: Unschedulable: no room
  - and 2 more

Latest warning events:
  - Pod a: FailedScheduling
  - Pod b: FailedMount`
	if diff := cmp.Diff(want, describeClues(deployment, pods, events)); diff != "" {
		t.Error(diff)
	}
}
