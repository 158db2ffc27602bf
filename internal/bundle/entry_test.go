package bundle

import (
	"encoding/base64"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

const planted = "planted-value"

func object(t *testing.T, text string) tree.Object {
	t.Helper()
	manifest, err := stream.ReadObject(text)
	if err != nil {
		t.Fatal(err)
	}
	return manifest
}

func maskerOf(r Resource, manifest tree.Object, fields ...tree.Path) masker {
	return newMasker(&r, spellingsOf(&r), kinds.RefOf(manifest), intent.Policy{SensitiveFields: fields})
}

func TestWhatIsMasked(t *testing.T) {
	told := Resource{SensitiveValues: []string{planted, ""}}
	encoded := base64.StdEncoding.EncodeToString([]byte("user:" + planted))
	for name, c := range map[string]struct {
		bundle         Resource
		fields         tree.Paths
		kind           string
		declared, want string
		drift          []tree.Edit
	}{
		"nothing unasked":   {kind: "ConfigMap", declared: "data: {a: b}", want: "data: {a: b}"},
		"a Secret's values": {kind: "Secret", declared: "type: t, data: {a: Yg==}, stringData: {c: d}", want: "type: t, data: {a: MASK}, stringData: {c: MASK}"},
		"part of a text":    {bundle: told, kind: "ConfigMap", declared: "data: {a: x" + planted + "x, b: c}", want: "data: {a: MASK, b: c}"},
		"inside base64":     {bundle: told, kind: "ConfigMap", declared: "binaryData: {a: " + encoded + "}", want: "binaryData: {a: MASK}"},
		"a key":             {bundle: told, kind: "ConfigMap", declared: "data: {" + planted + ": b}", want: "data: MASK"},
		"a key beside apiVersion": {
			bundle: told, kind: "Widget", declared: "spec: {apiVersion: v1, " + planted + ": b}", want: "spec: MASK",
		},
		"a path":     {fields: tree.Paths{tree.At("spec", "a")}, kind: "Widget", declared: "spec: {a: [1, true], b: 2}", want: "spec: {a: [MASK, MASK], b: 2}"},
		"all values": {bundle: Resource{HideValues: true}, kind: "Widget", declared: "spec: {a: 1, b: {}}", want: "spec: {a: MASK, b: {}}"},
		"drift at a masked place": {
			kind: "Secret", declared: "data: {a: Yg==}", drift: []tree.Edit{{Path: tree.At("data", "a"), Value: "Yw=="}}, want: "data: {a: DRIFT}",
		},
		"drift that moves a masked value": {
			fields: tree.Paths{tree.At("spec", "a")}, kind: "Widget", declared: "spec: {a: x, b: z}",
			drift: []tree.Edit{{Path: tree.At("spec", "b"), Value: "x"}}, want: "spec: {a: MASK, b: DRIFT}",
		},
		"drift elsewhere": {
			bundle: told, kind: "ConfigMap", declared: "data: {a: b}", drift: []tree.Edit{{Path: tree.At("data", "a"), Value: "c"}}, want: "data: {a: c}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			whole := func(body string) tree.Object {
				body = strings.NewReplacer("MASK", `"`+mask(0)+`"`, "DRIFT", `"`+driftMask+`"`).Replace(body)
				return object(t, "{apiVersion: v1, kind: "+c.kind+", metadata: {name: it}, "+body+"}")
			}
			manifest := whole(c.declared)
			if got := maskerOf(c.bundle, manifest, c.fields...).shown(manifest, nil, c.drift); !tree.Equal(got, whole(c.want)) {
				t.Errorf("got %s", entryOf(got, ""))
			}
			if !tree.Equal(manifest, whole(c.declared)) {
				t.Error("the manifest itself was changed")
			}
		})
	}
}

func TestMasksHideTheSecretAndShowEachChange(t *testing.T) {
	proptest.Check(t, 300, func(t *rapid.T) {
		body := proptest.Object(3).Draw(t, "body")
		places := tree.Find(body, tree.IsScalar)
		if len(places) == 0 {
			return
		}
		place := tree.At("spec").Child(rapid.SampledFrom(places).Draw(t, "place")...)
		holding := func(text string) tree.Object {
			manifest := tree.Object{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": tree.Object{"name": "it"}, "spec": tree.Copy(body)}
			place.Set(manifest, text)
			return manifest
		}
		before, after := holding(planted+"1"), holding(proptest.Text().Draw(t, "prefix")+planted+"2")
		m := maskerOf(Resource{SensitiveValues: []string{planted}, HideValues: rapid.Bool().Draw(t, "hide")}, before)

		old := entryOf(m.shown(before, nil, nil), "")
		unchanged := entryOf(m.shown(before, m.revise(nil, before, before), nil), "")
		changed := entryOf(m.shown(after, m.revise(nil, before, after), nil), "")
		drifted := entryOf(m.shown(before, nil, []tree.Edit{{Path: place, Value: "live-value"}}), "")
		if all := old + changed + drifted; strings.Contains(all, planted) || strings.Contains(all, "live-value") {
			t.Fatalf("a secret shows in %s", all)
		}
		if unchanged != old || changed == old || drifted == old {
			t.Fatalf("as applied: %s\nunchanged: %s\nchanged: %s\ndrifted: %s", old, unchanged, changed, drifted)
		}
		if again := withNote(withNote(old, "a note"), ""); again != old {
			t.Fatalf("a note turns %s into %s", old, again)
		}
	})
}
