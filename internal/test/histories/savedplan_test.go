package histories

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

const planFile = "saved"

// A savedPlan is what a reviewer or a policy sees of a plan.
type savedPlan struct {
	// text is the CLI's output, and printed the same with its white space folded.
	text, printed string
	changes       []resourceChange
	// reviewed has what "review --json" lists.
	reviewed []struct{ Key, Action string }
}

type resourceChange struct {
	Type   string
	Change struct {
		Actions []string
		After   struct {
			UIDs   map[string]*string
			Object struct {
				Kind     string
				Metadata struct{ Namespace, Name, UID string }
			}
		}
		AfterUnknown struct {
			// UIDs is true, or an object with a true for each unknown entry.
			UIDs any
		} `json:"after_unknown"`
	}
}

// savePlan writes planFile.
func savePlan(w *acceptance.Workspace, flags ...string) savedPlan {
	w.TB().Helper()
	args := slices.Concat([]string{"plan", "-out=" + planFile}, flags)
	result := w.Try(args...)
	if result.Code != acceptance.ExitOK && strings.Contains(result.Printed(), "already exists") {
		// On a busy machine, a bundle may stop waiting before Terraform has planned an object's former holder.
		result = w.Try(args...)
	}
	if result.Code != acceptance.ExitOK {
		w.TB().Fatalf("%v:\n%s", args, result.Stderr)
	}
	var shown struct {
		Changes []resourceChange `json:"resource_changes"`
	}
	asJSON := w.Succeed("show", "-json", planFile).Stdout
	check(w.TB(), json.Unmarshal([]byte(asJSON), &shown))
	plan := savedPlan{text: result.Stdout, printed: result.Printed(), changes: shown.Changes}
	w.Write("plan.json", asJSON)
	check(w.TB(), json.Unmarshal([]byte(w.Exec(acceptance.ProviderBinary(), "review", "--json", "plan.json")), &plan.reviewed))
	return plan
}

// listsDeletionOf reports whether the review says that the apply may delete an object. The run of a hook deletes only the hook.
func (p savedPlan) listsDeletionOf(key string) bool {
	return slices.ContainsFunc(p.reviewed, func(row struct{ Key, Action string }) bool {
		return strings.TrimPrefix(row.Key, "hook:") == key && slices.Contains([]string{"delete", "replace", "run"}, row.Action)
	})
}

// checkOutAnew does what a pipeline does between its plan and its apply.
func checkOutAnew(w *acceptance.Workspace) {
	check(w.TB(), os.RemoveAll(w.Path(".terraform")))
	w.Succeed("init")
}

// knownUIDs returns, by a bundle's keys, the uids that lasting objects are to have after the apply.
func (p savedPlan) knownUIDs() map[string]string {
	uids := map[string]string{}
	for _, c := range p.changes {
		for key, uid := range c.Change.After.UIDs {
			if uid != nil && !strings.HasPrefix(key, "hook:") {
				uids[key] = *uid
			}
		}
		if object := c.Change.After.Object; object.Metadata.UID != "" {
			uids[path.Join(object.Kind, object.Metadata.Namespace, object.Metadata.Name)] = object.Metadata.UID
		}
	}
	return uids
}

// showsHook reports whether the plan says that a hook which is a ConfigMap will run.
func (p savedPlan) showsHook(namespace, name string) bool {
	return strings.Contains(p.printed, fmt.Sprintf("ConfigMap %s/%s will run", namespace, name)) ||
		slices.ContainsFunc(p.changes, func(c resourceChange) bool {
			unknown, _ := c.Change.AfterUnknown.UIDs.(map[string]any)
			return unknown["hook:"+path.Join("ConfigMap", namespace, name)] == true
		})
}
