package review

import (
	"strings"
	"testing"
)

func TestBundleActions(t *testing.T) {
	const (
		one    = "objects: {a: {v: 1}}, uids: {a: u}"
		masked = `objects: {a: {v: "(sensitive value #1)"}, b: {}}, uids: {a: u, b: u}, manifests: `
		empty  = "objects: {}, uids: {}"
		argo   = "objects: {p: {}, d: {}, 'n': {}}, deletions: {p: when pruned, d: when destroyed, 'n': never}"
		hooks  = `objects: {"hook:a": {}, "hook:b": {}, "hook:c": {}}, deletions: {"hook:a": runs in a destroy, "hook:b": when removed, "hook:c": never}`
	)
	for _, test := range []struct{ name, actions, before, after, want string }{
		{"unchanged", "update", one, one, ""},
		{"changed", "update", one, "objects: {a: {v: 2}}, uids: {a: u}", "update a"},
		{"pending", "update", "objects: {a: {v: 1, (pending): wait}}", one, "update a"},
		{"new", "create", "", `objects: {a: {}}, uids: {a: "?"}`, "create a"},
		{"found again", "create", "", one, "adopt a"},
		{"uid unknown", "update", one, `objects: {a: {v: 1}}, uids: {a: "?"}`, "replace a"},
		{"older state", "update", "objects: {a: {}, b: {}}", `objects: {a: {}, b: {}}, uids: {a: "?", b: u}`, "replace a"},
		{"older plan", "update", "objects: {a: {}}", "objects: {a: {}, b: {}}", "create b"},
		{"never confirmed", "update", `objects: {a: {}}, uids: {a: ""}`, `objects: {a: {}}, uids: {a: "?"}`, "create a"},
		{"taken over", "update", "objects: {}, uids: {a: u, b: u, c: u}", `objects: {a: {}, b: {}}, uids: {a: u, b: "?"}`,
			"delete c, replace b, update a"},
		{"all unknown", "update", one, `objects: "?", uids: "?"`, "unknown"},
		{"uids unknown", "update", one, `objects: {b: {}}, uids: "?"`, "delete a, unknown b"},
		{"entry unknown", "update", one, `objects: {a: "?", b: "?"}, uids: {a: u, b: "?"}`, "unknown a, unknown b"},
		{"entry and uid unknown", "update", one, `objects: {a: "?"}, uids: {a: "?"}`, "replace a"},
		{"pruned", "update", one, empty, "delete a"},
		{"destroyed", "delete", one, "", "delete a"},
		{"forgotten", "forget", one, "", "leave a"},
		{"replaced", "delete, create", one, one, ""},
		{"replaced, with the same masks", "delete, create", masked + "a", masked + "a", ""},
		{"replaced, with masks over other manifests", "delete, create", masked + "a", masked + "b", "update a"},
		{"updated, with masks that have not risen", "update", masked + "a", masked + "b", ""},
		{"replaced, create first", "create, delete", one, empty, "delete a"},
		{"a new action", "melt", one, one, "unknown"},
		{"a pruning as published", "update", argo, empty + ", deletions: {p: in this apply, d: never, 'n': never}", "delete p, leave d, leave n"},
		{"a destroy as published", "delete", argo, "", "delete d, leave n, leave p"},
		{"a replacement as published", "delete, create", argo, empty, "delete p, leave d, leave n"},
		{"a deletion unknown", "update", one, empty + `, deletions: {a: "?"}`, "unknown a"},
		{"a word of a later release", "update", one, empty + ", deletions: {a: soon}", "delete a"},
		{"a new key", "update", one, "objects: {b: {}}, uids: {b: u}, deletions: {b: when removed}", "adopt b"},
		{"a create that replaces", "create", "", `objects: {a: {}}, uids: {a: "?"}, deletions: {a: "?"}`, "replace a"},
		{"a CRD of another chart", "create", "", `objects: {a: {}}, uids: {a: ""}, deletions: {a: never}`, ""},
		{"an object becomes a hook", "update", one, `objects: {"hook:a": {}}, uids: {"hook:a": "?"}, deletions: {a: in this apply}`, "delete a, run hook:a"},
		{"a hook becomes an object in a replacement", "delete, create", `objects: {"hook:a": {}}, deletions: {"hook:a": when removed}`, one, "adopt a"},
		{"hooks come and go", "update", hooks, `objects: {"hook:d": {}, "hook:e": {}}, uids: {"hook:d": "", "hook:e": "?"}, deletions: {"hook:b": in this apply}`,
			"delete hook:b, run hook:e"},
		{"hooks in a destroy", "delete", hooks, "", "delete hook:b, run hook:a"},
	} {
		resource := aBundle + "actions: [" + test.actions + "]"
		for side, members := range map[string]string{"before": test.before, "after": test.after} {
			if members != "" {
				resource += ", " + side + ": {name: it, " + members + "}"
			}
		}
		if got := actionsIn(t, planOf(t, resource)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestADeposedBundleOnlyPrunes(t *testing.T) {
	plan := planOf(t,
		aBundle+"actions: [no-op], before: {objects: {a: {}}}, after: {objects: {a: {}}}",
		aBundle+"actions: [delete], deposed: abc, before: {objects: {a: {v: 1}, b: {}}}")
	if got := actionsIn(t, plan); got != "delete b" {
		t.Errorf("got %q", got)
	}
}

func TestWhatAnotherResourceLeavesIsAdopted(t *testing.T) {
	taker := aBundle + `actions: [create], after: {objects: {a: {}, b: {}}, uids: {a: "?", b: "?"}}`
	for verb, want := range map[string]string{"forget": "leave a, adopt a, create b", "delete": "delete a, create a, create b"} {
		giver := "type: kubernetes_bundle, address: kubernetes_bundle.old, actions: [" + verb + "], before: {objects: {a: {}}}"
		if got := actionsIn(t, planOf(t, giver, taker)); got != want {
			t.Errorf("after a %s: got %q, want %q", verb, got, want)
		}
	}
}

func TestOnlyANewPodTemplateRestarts(t *testing.T) {
	web := func(kind, spec string) string {
		return "{apiVersion: apps/v1, kind: " + kind + ", metadata: {name: web}, spec: {" + spec + "}}"
	}
	for _, test := range []struct {
		kind, after string
		want        bool
	}{
		{"Deployment", "replicas: 2, template: {v: 1}", false},
		{"Deployment", "template: {v: 2}", true},
		{"ReplicaSet", "template: {v: 2}", false},
	} {
		before, after := web(test.kind, "template: {v: 1}"), web(test.kind, test.after)
		for _, resource := range []string{
			aBundle + "actions: [update], before: {objects: {a: " + before + "}, uids: {a: u}}, after: {objects: {a: " + after + "}, uids: {a: u}}",
			aManifest + "actions: [update], before: {manifest: " + before + "}, after: {manifest: " + after + "}",
		} {
			if said, _, _ := reviewed(planOf(t, resource)); strings.Contains(said, "restarts its pods") != test.want {
				t.Errorf("%+v:\n%s", test, said)
			}
		}
	}
}

func TestMovesShareARow(t *testing.T) {
	moved := func(name string) string {
		return "type: kubernetes_manifest, address: new." + name + ", previous_address: old." + name + ", actions: [no-op], before: {manifest: {}}, after: {manifest: {}}"
	}
	said, _, _ := reviewed(planOf(t, moved("a"), moved("b"), "type: kubernetes_token_request_v1, address: e, mode: ephemeral, actions: [open]"))
	if strings.Count(said, " note ") != 1 || !strings.Contains(said, "2 resources move") || !strings.Contains(said, "old.b → new.b") || strings.Contains(said, "Not reviewed") {
		t.Error(said)
	}
}

// endless never ends, and counts what is read of it.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.read+i)%len(e.text)]
	}
	e.read += len(p)
	return len(p), nil
}

func TestAnEndlessInputIsRefused(t *testing.T) {
	for _, line := range []string{"a line of a log\n", `{"@level":"info"}` + "\n", "\x00"} {
		input := &endless{text: line}
		if _, err := readPlan(input); err == nil || input.read > 4*opening {
			t.Errorf("%q: got %v after %d bytes", line, err, input.read)
		}
	}
	if _, err := readText(&endless{text: `{"a":`}, 1<<20); err == nil || !strings.Contains(err.Error(), "larger than 1 MiB") {
		t.Errorf("got %v", err)
	}
}
