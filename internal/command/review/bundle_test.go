package review

import "testing"

func TestBundleActions(t *testing.T) {
	const (
		one      = "objects: {a: {v: 1}}, uids: {a: u}"
		empty    = "objects: {}, uids: {}"
		web      = "objects: {Job.batch/shop/web: {}}"
		helmKept = "objects: {a: {metadata: {annotations: {helm.sh/resource-policy: keep}}}}"
		hooks    = `objects: {"hook:a": {metadata: {annotations: {helm.sh/hook: "pre-install,pre-delete"}}},
			"hook:b": {metadata: {annotations: {helm.sh/hook: pre-install}}},
			"hook:c": {metadata: {annotations: {argocd.argoproj.io/hook: PostDelete}}}}`
	)
	for _, test := range []struct{ name, actions, before, after, want string }{
		{"unchanged", "update", one, one, ""},
		{"changed", "update", one, "objects: {a: {v: 2}}, uids: {a: u}", "update a"},
		{"pending", "update", "objects: {a: {v: 1, (pending): wait}}", one, "update a"},
		{"new", "create", "", `objects: {a: {}}, uids: {a: "?"}`, "create a"},
		{"found again", "create", "", one, "update a"},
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
		{"replaced, create first", "create, delete", one, empty, "delete a"},
		{"a new action", "melt", one, one, "unknown"},
		{"kept", "update", "objects: {a: {(kept): why}}", empty, "leave a"},
		{"kept by Helm's annotation", "delete", helmKept, "", "leave a"},
		{"an override beats that", "delete", helmKept + ", override: [{deletion_policy: orphan}]", "", "delete a"},
		{"kept before", "update", one + ", deletion_policy: keep", empty, "leave a"},
		{"kept after", "update", one, empty + ", deletion_policy: keep", "leave a"},
		{"policy unknown", "update", one, empty + `, deletion_policy: keep, override: [{deletion_policy: "?"}]`, "delete a"},
		{"last override", "update", web, empty + `, override: [{deletion_policy: orphan},
			{kind: Job, namespace: shop, name: web, deletion_policy: keep}, {kind: Job.batch}]`, "leave Job.batch/shop/web"},
		{"other override", "update", web, empty + ", override: [{namespace: bank, deletion_policy: keep}]",
			"delete Job.batch/shop/web"},
		{"hooks come and go", "update", hooks, `objects: {"hook:d": {}, "hook:e": {}}, uids: {"hook:d": "", "hook:e": "?"}`,
			"run hook:e"},
		{"delete hooks", "delete", hooks + ", hooks: run", "", "run hook:a, run hook:c"},
		{"skipped delete hooks", "delete", hooks + ", hooks: skip", "", ""},
		{"no delete hooks in a replacement", "delete, create", hooks + ", hooks: run", empty, ""},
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
