package review

import (
	"encoding/json"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// planOf turns resources into a plan's JSON. Each is a YAML object with the members of a resource
// change, and of its change, side by side. In before and after, "?" is unknown, and an entry of
// objects may be written as an object.
func planOf(t *testing.T, resources ...string) string {
	var changes []any
	for _, resource := range resources {
		change := objectOf(t, resource)
		for _, side := range []string{"before", "after"} {
			entries, _ := tree.At(side, "objects").Get(change).(tree.Object)
			for key, entry := range entries {
				if entry != "?" {
					entries[key] = jsonOf(t, entry)
				}
			}
		}
		for _, path := range tree.Find(change["after"], func(v any) bool { return v == "?" }) {
			tree.At("after_unknown").Child(path...).Set(change, true)
			tree.At("after").Child(path...).Set(change, nil)
		}
		outer := tree.Object{"mode": "managed", "change": tree.Copy(change)}
		for _, name := range []string{"address", "previous_address", "type", "deposed", "mode"} {
			if change[name] != nil {
				outer[name] = change[name]
			}
		}
		changes = append(changes, outer)
	}
	return jsonOf(t, tree.Object{"format_version": "1.2", "planned_values": tree.Object{}, "resource_changes": changes})
}

func objectOf(t *testing.T, members string) tree.Object {
	object, err := stream.ReadObject("{" + members + "}")
	if err != nil {
		t.Fatalf("%s: %v", members, err)
	}
	return object
}

func jsonOf(t *testing.T, v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

const (
	aBundle   = "type: kubernetes_bundle, address: kubernetes_bundle.it, "
	aManifest = "type: kubernetes_manifest, address: kubernetes_manifest.it, "
)

func reviewed(input string, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = Run(args, strings.NewReader(input), &out, &errs)
	return out.String(), errs.String(), status
}

// actionsIn returns what --json lists, as "delete a, create b".
func actionsIn(t *testing.T, plan string) string {
	stdout, stderr, _ := reviewed(plan, "--json")
	var listed []map[string]string
	if err := json.Unmarshal([]byte(stdout), &listed); err != nil || listed == nil {
		t.Fatalf("got %q and %q: %v", stdout, stderr, err)
	}
	var parts []string
	for _, item := range listed {
		parts = append(parts, strings.TrimSpace(item["action"]+" "+item["key"]))
	}
	return strings.Join(parts, ", ")
}
