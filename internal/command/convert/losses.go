package convert

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// losses are what an old resource had and its kubernetes_manifest lacks.
type losses struct {
	settings []string
	// frozen are the expressions that have become their values.
	frozen []string
	// unread means that the old block was not found, so that only state has had its say.
	unread bool
}

// rolledOut are the kinds that wait_for_rollout acts on. kubectl_manifest sets it for all.
var rolledOut = []string{"Deployment", "DaemonSet", "StatefulSet", "APIService"}

// noteSettings leaves out what is set by default and has no effect on the object.
func (l *losses) noteSettings(v stateValues, manifest tree.Object) {
	const ready = "add wait { ready = true }"
	kind := kinds.RefOf(manifest).Kind
	hasAddress := kind == "Ingress" || tree.Text(manifest, "spec", "type") == "LoadBalancer"
	for _, setting := range []struct {
		isSet        bool
		name, remedy string
	}{
		{v.WaitForRollout && slices.Contains(rolledOut, kind), "wait_for_rollout", "add wait { rollout = true }"},
		{v.WaitForCompletion, "wait_for_completion", ready},
		{v.WaitForLoadBalancer && hasAddress, "wait_for_load_balancer", ready},
		{v.WaitUntilBound, "wait_until_bound", ready},
		{v.WaitForAccount, "wait_for_default_service_account", "a Pod waits for its account by itself"},
		{len(v.WaitFor) > 0, "wait_for", "add a wait block with its fields and conditions"},
		{v.ForceNew, "force_new", "an object is replaced only if it cannot be updated"},
		{v.ForceConflicts, "force_conflicts", "add field_manager { force_conflicts = true }"},
	} {
		if setting.isSet {
			l.note(setting.name + ": " + setting.remedy)
		}
	}
	for _, operation := range slices.Sorted(maps.Keys(v.Timeouts)) {
		if limit := v.Timeouts[operation]; limit != "" {
			l.note(fmt.Sprintf("timeouts { %s = %s }", operation, quote(limit)))
		}
	}
}

func (l *losses) note(setting string) {
	if !slices.Contains(l.settings, setting) {
		l.settings = append(l.settings, setting)
	}
}

// noteLosses adds what only the old blocks show.
func noteLosses(moves []*move, config *configuration) {
	successors := map[string]*block{}
	for _, m := range moves {
		for _, from := range m.from {
			successors[from.addressIn("")] = &m.block
		}
	}
	for _, m := range moves {
		bodies := config.bodiesOf(m.from[0])
		for _, body := range bodies {
			oldBlock{m, successors}.readBlock(body)
		}
		m.lost.unread = len(bodies) == 0
	}
}

func (l *losses) isEmpty() bool { return len(l.settings)+len(l.frozen) == 0 && !l.unread }

// comment returns the lines that stand above the new block.
func (l *losses) comment(from string) []string {
	var lines []string
	list := func(heading string, entries []string) {
		if len(entries) > 0 {
			lines = append(lines, "# "+heading)
		}
		for _, entry := range entries {
			lines = append(lines, "#   "+strings.ReplaceAll(entry, "\n", "\n#   "))
		}
	}
	list("Not carried over from "+from+":", l.settings)
	list("Expressions of "+from+" that are frozen at their present values:", l.frozen)
	if l.unread {
		lines = append(lines, "# The block of "+from+" was not found.",
			"# Any lifecycle or provider that it has is not carried over, and its expressions are frozen at their values.")
	}
	return lines
}
