package mask

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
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

// maskerOf returns the masker of the first of a text's manifests.
func maskerOf(listed []string, options Options, text ...tree.Object) Masker {
	options.Ref, options.Text = kinds.RefOf(text[0]), "text"
	return NewSecrets(Source{Listed: append([]string{}, listed...), Texts: map[string][]tree.Object{"text": text}}).Masker(options)
}

func configMap(value string) tree.Object {
	return tree.Object{"apiVersion": "v1", "kind": "ConfigMap", "data": tree.Object{"a": value}}
}

func secret(value string) tree.Object {
	return tree.Object{"apiVersion": "v1", "kind": "Secret", "stringData": tree.Object{"word": value}}
}

func TestWhatIsMasked(t *testing.T) {
	told := []string{planted, ""}
	encoded := base64.StdEncoding.EncodeToString([]byte("user:" + planted))
	for name, c := range map[string]struct {
		listed         []string
		options        Options
		kind           string
		declared, want string
		drift          []tree.Edit
	}{
		"nothing unlisted":  {kind: "ConfigMap", declared: "data: {a: b}", want: "data: {a: b}"},
		"a Secret's values": {kind: "Secret", declared: "type: t, data: {a: Yg==}, stringData: {c: d}", want: "type: t, data: {a: MASK}, stringData: {c: MASK}"},
		"part of a text":    {listed: told, kind: "ConfigMap", declared: "data: {a: x" + planted + "x, b: c}", want: "data: {a: MASK, b: c}"},
		"inside base64":     {listed: told, kind: "ConfigMap", declared: "binaryData: {a: " + encoded + "}", want: "binaryData: {a: MASK}"},
		"a key":             {listed: told, kind: "ConfigMap", declared: "data: {" + planted + ": b}", want: "data: MASK"},
		"a key beside apiVersion": {
			listed: told, kind: "Widget", declared: "spec: {apiVersion: v1, " + planted + ": b}", want: "spec: MASK",
		},
		"a path":     {options: Options{Fields: tree.Paths{tree.At("spec", "a")}}, kind: "Widget", declared: "spec: {a: [1, true], b: 2}", want: "spec: {a: [MASK, MASK], b: 2}"},
		"all values": {options: Options{All: true}, kind: "Widget", declared: "spec: {a: 1, b: {}}", want: "spec: {a: MASK, b: {}}"},
		"drift at a masked place": {
			kind: "Secret", declared: "data: {a: Yg==}", drift: []tree.Edit{{Path: tree.At("data", "a"), Value: "Yw=="}}, want: "data: {a: DRIFT}",
		},
		"drift that moves a masked value": {
			options: Options{Fields: tree.Paths{tree.At("spec", "a")}}, kind: "Widget", declared: "spec: {a: x, b: z}",
			drift: []tree.Edit{{Path: tree.At("spec", "b"), Value: "x"}}, want: "spec: {a: MASK, b: DRIFT}",
		},
		"a Secret's copy of itself": {
			kind: "Secret", declared: "type: x" + planted + ", stringData: {a: " + planted + "}", want: "type: MASK, stringData: {a: MASK}",
		},
		"drift in an object that had a mask": {
			options: Options{WasMasked: true}, kind: "ConfigMap", declared: "data: {a: b}",
			drift: []tree.Edit{{Path: tree.At("data", "a"), Value: "c"}}, want: "data: {a: DRIFT}",
		},
		"drift to a secret": {
			listed: told, kind: "ConfigMap", declared: "data: {a: b}",
			drift: []tree.Edit{{Path: tree.At("data", "a"), Value: planted}}, want: "data: {a: DRIFT}",
		},
		"drift elsewhere": {
			listed: told, kind: "ConfigMap", declared: "data: {a: b}", drift: []tree.Edit{{Path: tree.At("data", "a"), Value: "c"}}, want: "data: {a: c}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			whole := func(body string) tree.Object {
				body = strings.NewReplacer("MASK", `"`+numbered(0)+`"`, "DRIFT", `"`+driftMask+`"`).Replace(body)
				return object(t, "{apiVersion: v1, kind: "+c.kind+", metadata: {name: it}, "+body+"}")
			}
			manifest := whole(c.declared)
			if got := maskerOf(c.listed, c.options, manifest).Shown(manifest, nil, c.drift); !tree.Equal(got, whole(c.want)) {
				t.Errorf("got %v", got)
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
		m := maskerOf([]string{planted}, Options{All: rapid.Bool().Draw(t, "hide")}, before)

		old := fmt.Sprint(m.Shown(before, nil, nil))
		unchanged := fmt.Sprint(m.Shown(before, m.Revise(nil, before, before), nil))
		changed := fmt.Sprint(m.Shown(after, m.Revise(nil, before, after), nil))
		drifted := fmt.Sprint(m.Shown(before, nil, []tree.Edit{{Path: place, Value: "live-value"}}))
		if all := old + changed + drifted; strings.Contains(all, planted) || strings.Contains(all, "live-value") {
			t.Fatalf("a secret shows in %s", all)
		}
		if unchanged != old || changed == old || drifted == old {
			t.Fatalf("as applied: %s\nunchanged: %s\nchanged: %s\ndrifted: %s", old, unchanged, changed, drifted)
		}
	})
}

func TestListedValueIsMaskedAsItIsUsed(t *testing.T) {
	for name, c := range map[string]struct{ listed, used string }{
		"with a trailing newline": {"pin1\n", "pin=pin1;"},
		"listed as base64":        {"cGxhbnRlZC12YWx1ZQo=", "word=planted-value;"},
		"cut short by a comment":  {"plan #ted", "plan"},
		"long, inside base64":     {strings.Repeat("pläne", 500), "x " + base64.StdEncoding.EncodeToString([]byte("a"+strings.Repeat("pläne", 500)))},
		"one of its lines":        {"a\nplanted-line\nb", "planted-line"},
		"short, in capitals":      {"pin1", "PIN1"},
		"short, inside base64":    {"pin", "YTpwaW4="},
	} {
		if manifest := configMap(c.used); !maskerOf([]string{c.listed}, Options{}, manifest).EverMasked(manifest) {
			t.Errorf("%s: %q shows", name, c.used)
		}
	}
}

func TestSecretsValueIsMaskedInItsTextUnlessItIsPublic(t *testing.T) {
	const value = "planted1"
	for neighbour, want := range map[string]bool{
		`{}`: true,
		`{data: {image: planted1, name: planted1}}`:                         true,
		`{metadata: {annotations: {a: planted1}}}`:                          true,
		`{metadata: {name: planted1-db}}`:                                   false,
		`{metadata: {labels: {app: planted1}}}`:                             false,
		`{spec: {template: {spec: {containers: [{image: "planted1:2"}]}}}}`: false,
	} {
		manifest := configMap("user=" + value)
		m := maskerOf(nil, Options{}, manifest, secret(value), object(t, neighbour))
		if m.Covers(manifest, tree.At("data")) != want || m.Covers(manifest, kinds.Status) {
			t.Errorf("beside %s it shows as %v", neighbour, m.Shown(manifest, nil, nil))
		}
	}
	if short := configMap(value[1:]); maskerOf(nil, Options{}, short, secret(value[1:])).EverMasked(short) {
		t.Error("a value of seven characters is masked")
	}
}

func said(conceal func(context.Context), message string) string {
	ctx, r := report.Start(context.Background(), func(string) {})
	conceal(ctx)
	return strings.ReplaceAll(r.Redact(message), report.Hidden, "#")
}

func TestOtherTextsAndStateHideOnlyInMessages(t *testing.T) {
	manifest := configMap("planted-other planted-former planted-listed")
	m := NewSecrets(
		Source{Texts: map[string][]tree.Object{"this": {manifest}, "other": {secret("planted-other")}}},
		Source{Listed: []string{"planted-listed"}, Texts: map[string][]tree.Object{"this": {secret("planted-former")}}},
	).Masker(Options{Text: "this"})
	got := said(func(ctx context.Context) { m.Conceal(ctx, manifest) }, "planted-former planted-other planted-listed")
	if m.EverMasked(manifest) || got != "# # #" {
		t.Errorf("it shows as %v, and a message as %q", m.Shown(manifest, nil, nil), got)
	}
}

func TestOldSecretThatOnlyTheClusterHasIsConcealed(t *testing.T) {
	declared, live := configMap("db://app:planted-new@host"), configMap("db://app:planted-old@host")
	m := maskerOf([]string{"planted-new"}, Options{}, declared)
	conceal := func(ctx context.Context) { m.ConcealLive(ctx, live, declared, Unmasked(m.Shown(declared, nil, nil))) }
	if got := said(conceal, "ConfigMap has db://app:planted-old@host, so planted-old"); got != "ConfigMap has #, so #" {
		t.Errorf("got %q", got)
	}
}

func TestHideValuesConcealsAShortValueWhereItIsQuoted(t *testing.T) {
	manifest := configMap("not")
	conceal := func(ctx context.Context) { maskerOf(nil, Options{All: true}, manifest).Conceal(ctx, manifest) }
	if got := said(conceal, `"not" is not a quantity`); got != `"#" is not a quantity` {
		t.Errorf("got %q", got)
	}
}

func BenchmarkLargeBundle(b *testing.B) {
	var text []tree.Object
	for i := range 3000 {
		manifest := configMap(strings.Repeat("a setting: of some length\n", 40))
		if i%10 == 0 {
			manifest = secret(rand.Text())
		}
		manifest["metadata"] = tree.Object{"name": fmt.Sprint("object-", i)}
		text = append(text, manifest)
	}
	for b.Loop() {
		secrets := NewSecrets(Source{Texts: map[string][]tree.Object{"": text}})
		for _, manifest := range text {
			secrets.Masker(Options{Ref: kinds.RefOf(manifest)}).Shown(manifest, nil, nil)
		}
	}
}
