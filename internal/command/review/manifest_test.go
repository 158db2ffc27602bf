package review

import (
	"strings"
	"testing"
)

func configMap(name string) string {
	return "manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}"
}

func TestManifestActions(t *testing.T) {
	a, b := configMap("a"), configMap("b")
	const ours, lateUID = ", replace_on_immutable: null", `, object: {metadata: {uid: "?"}}`
	for _, test := range []struct{ name, actions, before, after, want string }{
		{"create", "create", "", a, "create ConfigMap/a"},
		{"a patch", "create", "", a + ", ownership: patch", "update ConfigMap/a"},
		{"unknown create", "create", "", `manifest: "?"`, "unknown"},
		{"update", "update", a + ours, a, "update ConfigMap/a"},
		{"unknown update", "update", a + ours, `manifest: "?"`, "unknown ConfigMap/a"},
		{"uid unknown", "update", a + ours, a + lateUID, "replace ConfigMap/a"},
		{"object unknown", "update", a + ours, a + `, object: "?"`, "replace ConfigMap/a"},
		{"uid unknown, kept", "update", a + ours, a + lateUID + ", deletion_policy: keep", "update ConfigMap/a"},
		{"hashicorp/kubernetes", "update", a, a + lateUID, "update ConfigMap/a"},
		{"replace", "delete, create", a, a, "replace ConfigMap/a"},
		{"replace a patch", "delete, create", a + ", ownership: patch", a, "update ConfigMap/a"},
		{"rename", "create, delete", a, b, "delete ConfigMap/a, create ConfigMap/b"},
		{"rename, kept", "delete, create", a, b + ", deletion_policy: keep", "leave ConfigMap/a, create ConfigMap/b"},
		{"name unknown", "delete, create", a, configMap(`"?"`), "replace ConfigMap/a"},
		{"delete", "delete", `manifest: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, namespace: shop}}"`, "",
			"delete Deployment.apps/shop/a"},
		{"delete a patch", "delete", a + ", ownership: patch", "", "leave ConfigMap/a"},
		{"forget", "forget", a, "", "leave ConfigMap/a"},
		{"no change", "no-op", a, a, ""},
	} {
		resource := aManifest + "actions: [" + test.actions + "]"
		for side, members := range map[string]string{"before": test.before, "after": test.after} {
			if members != "" {
				resource += ", " + side + ": {" + members + "}"
			}
		}
		if got := actionsIn(t, planOf(t, resource)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAMoveFromAnotherProviderGoesByTheObject(t *testing.T) {
	side := func(argument, image string) string {
		const head = "apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {template: {spec: "
		return "{manifest: {" + head + "{args: [" + argument + "]}}}}, object: {" + head + "{image: " + image + "}}}}}"
	}
	for _, test := range []struct{ from, image, want, hides string }{
		{"kubernetes_deployment.it", "one", "taken over", "restarts"},
		{"module.a.kubectl_manifest.it", `"?"`, "restarts its pods", "args"},
		{"module.a.kubernetes_manifest.it", "one", "args", "taken over"},
	} {
		got, _, _ := reviewed(planOf(t,
			aManifest+"previous_address: "+test.from+", actions: [update], before: "+side("guess", "one")+", after: "+side("real", test.image)))
		if !strings.Contains(got, test.want) || strings.Contains(got, test.hides) {
			t.Errorf("from %s: got\n%s", test.from, got)
		}
	}
}

func TestADeposedManifestSparesItsSuccessorsObject(t *testing.T) {
	plan := planOf(t,
		aManifest+"actions: [no-op], before: {"+configMap("a")+"}, after: {"+configMap("a")+"}",
		aManifest+"actions: [delete], deposed: abc, before: {"+configMap("a")+"}",
		aManifest+"actions: [delete], deposed: def, before: {"+configMap("b")+"}")
	if got := actionsIn(t, plan); got != "delete ConfigMap/b" {
		t.Errorf("got %q", got)
	}
}

// Each resource is planned with the secret hush1 before, and hush2 after.
func TestSecretsStayHidden(t *testing.T) {
	const head, secretHead = "apiVersion: v1, kind: ConfigMap, metadata: {name: a}, ", "apiVersion: v1, kind: Secret, "
	for _, test := range []struct{ name, side, marks, want string }{
		{"marked before", "manifest: {" + head + "data: {p: hush}}", "before_sensitive: {manifest: {data: {p: true}}}", "data.p:"},
		{"marked after", "manifest: {" + head + "data: {p: hush}}", "after_sensitive: {manifest: {data: {p: true}}}", "data.p:"},
		{"a marked map", "manifest: {" + head + "data: {hush: a}}", "after_sensitive: {manifest: {data: true}}", "data:"},
		{"an item's name", "manifest: {" + head + "env: [{name: hush}]}", "after_sensitive: {manifest: {env: [{name: true}]}}", "env[0].name:"},
		{"marks of another shape", "manifest: {" + head + "data: hush}", "after_sensitive: {manifest: {data: {p: true}}}", "data:"},
		{"a marked text", `manifest: "{` + head + `data: {p: hush}}"`, "after_sensitive: {manifest: true}", "manifest:"},
		{"a marked name", configMap("hush"), "after_sensitive: {manifest: {metadata: {name: true}}}", "ConfigMap/(sensitive value)"},
		{"a broken text", `manifest: "{hush"`, "", "manifest:"},
		{"a Secret", "manifest: {" + secretHead + "data: {p: hush}}, sensitive_fields: []", "", "data.p:"},
		{"a Secret as text", `manifest: "{` + secretHead + `stringData: {p: hush}}"`, "", "stringData.p:"},
		{"kubectl's copy", "manifest: {metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: hush}}}", "", "kubectl"},
		{"sensitive_fields", `manifest: "{` + head + `env: [{name: a, value: hush}]}", sensitive_fields: ["env[3].value"]`, "", "env[a].value:"},
	} {
		side := func(secret string) string { return strings.ReplaceAll(test.side, "hush", secret) }
		plan := planOf(t, aManifest+"actions: [update], before: {"+side("hush1")+"}, after: {"+side("hush2")+"}, "+test.marks)
		got, _, _ := reviewed(plan)
		if strings.Contains(got+actionsIn(t, plan), "hush") || !strings.Contains(got, test.want) {
			t.Errorf("%s: got\n%s", test.name, got)
		}
	}
}
