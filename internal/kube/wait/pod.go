package wait

import (
	"cmp"
	"fmt"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

var (
	initStatusesPath = tree.At("status", "initContainerStatuses")
	statusesPath     = tree.At("status", "containerStatuses")
)

// podReady differs from kstatus, which takes a failed pod for ready and gives
// up on one that a new node or a restart may yet help.
func podReady(pod tree.Object) string {
	phase := tree.Text(pod, "status", "phase")
	if phase == "Succeeded" || phase != "Failed" && statusOf(kinds.Condition(pod, "Ready")) == "True" {
		return ""
	}
	return joinWords(cmp.Or(phase, "Pending"), podTrouble(pod))
}

func podFailed(pod tree.Object) *failure {
	if tree.Text(pod, "status", "phase") == "Failed" {
		return &failure{"the Pod has failed", podTrouble(pod), rerun}
	}
	return nil
}

// podTrouble returns the most telling of the things that a pod says against itself.
func podTrouble(pod tree.Object) string {
	var unscheduled string
	if tree.Text(pod, "spec", "nodeName") == "" {
		unscheduled = "not yet assigned to a node"
	}
	return cmp.Or(
		reasonOf(pod["status"]),
		containerTrouble(listAt(pod, initStatusesPath)),
		containerTrouble(listAt(pod, statusesPath)),
		falseCondition(pod, "PodScheduled"),
		falseCondition(pod, "Ready"),
		unscheduled,
	)
}

func falseCondition(live tree.Object, conditionType string) string {
	if condition := kinds.Condition(live, conditionType); statusOf(condition) == "False" {
		return reasonOf(condition)
	}
	return ""
}

func containerTrouble(containers []any) string {
	var troubles []string
	for _, container := range containers {
		if trouble := stateTrouble(container); trouble != "" {
			troubles = append(troubles, "container "+tree.Text(container, "name")+" "+trouble)
		}
	}
	return strings.Join(troubles, "; ")
}

// stateTrouble leaves out the message of a container that has ended, which may
// be the end of its log.
func stateTrouble(container any) string {
	if waiting := tree.At("state", "waiting").Get(container); waiting != nil {
		return gap{joinWords("is waiting", reasonOf(waiting)), badExit(container, "lastState")}.String()
	}
	if tree.At("state", "running").Get(container) != nil && tree.At("ready").Get(container) != true {
		return "is running but not ready"
	}
	return badExit(container, "state")
}

func badExit(container any, state string) string {
	if code, _ := integerAt(container, state, "terminated", "exitCode"); code != 0 {
		return joinWords(fmt.Sprintf("exited with code %d", code), tree.Text(container, state, "terminated", "reason"))
	}
	return ""
}
