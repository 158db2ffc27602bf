package review

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// An action is what the apply does to one object. Policies read these names, so they may never change.
type action string

const (
	none    action = ""
	remove  action = "delete"
	replace action = "replace"
	unknown action = "unknown"
	leave   action = "leave"
	run     action = "run"
	update  action = "update"
	adopt   action = "adopt"
	create  action = "create"
)

// actions is in the order of a review, which leaves out the last first.
var actions = []action{remove, replace, unknown, leave, run, update, adopt, create}

func (a action) rank() int { return slices.Index(actions, a) }

func (a action) destroys() bool { return a == remove || a == replace }

func actionNames() string {
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = string(a)
	}
	return strings.Join(names, ", ")
}

const lateManifest = "its manifest is not known until apply"

// A change is the fate of one object.
type change struct {
	Address string `json:"address"`
	// Key is that of a bundle's objects. It is empty if the plan cannot name the object.
	Key    string `json:"key"`
	Action action `json:"action"`

	heading, note string
	restarts      bool
	// fields has a line for each field that changes.
	fields []string
}

// noteRestart says so if an update changes the pod template of a workload.
func (c *change) noteRestart(before, after any) {
	manifest, _ := after.(tree.Object)
	template := tree.At("spec", "template")
	if c.Action == update && kinds.Rolls(kinds.RefOf(manifest).GroupKind()) &&
		!tree.Equal(tree.WithoutNulls(template.Get(before)), tree.WithoutNulls(template.Get(after))) {
		c.restarts = true
	}
}

// remark returns all that is said of the change besides its fields.
func (c *change) remark() string {
	if c.restarts {
		return strings.TrimPrefix(c.note+"; restarts its pods", "; ")
	}
	return c.note
}

// tally counts changes by their action: 1 to delete, 2 to update.
func tally(changes []*change) string {
	counts := map[action]int{}
	for _, c := range changes {
		counts[c.Action]++
	}
	var parts []string
	for _, a := range actions {
		switch n := counts[a]; {
		case n == 0:
		case a == run:
			parts = append(parts, counted(n, "hook")+" to run")
		case a == unknown:
			parts = append(parts, fmt.Sprint(n, " unknown"))
		default:
			parts = append(parts, fmt.Sprint(n, " to ", a))
		}
	}
	return strings.Join(parts, ", ")
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
