package morph_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/openapi"
)

func coreKind(t *testing.T, name string) morph.Kind {
	t.Helper()
	ref := kinds.Ref{APIVersion: "v1", Kind: name}
	return morph.Kind{Schema: schematest.Schema(t, "v1", name), Rules: kinds.For(ref.GroupKind()), Namespaced: name != "Namespace", HasStatus: true}
}

func same(t *testing.T, got any, want string) {
	t.Helper()
	if diff := cmp.Diff(any(schematest.Object(t, want)), got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestFit(t *testing.T) {
	for name, c := range map[string]struct{ kind, manifest, want string }{
		"scalars take the schema's type": {
			"Service", `{spec: {selector: {a: 7, b: true}, publishNotReadyAddresses: "true", ports: [{port: "80"}]}}`,
			`{spec: {selector: {a: "7", b: "true"}, publishNotReadyAddresses: true, ports: [{port: 80}]}}`,
		},
		"only plain digits make a number of an int-or-string": {
			"Service", `{spec: {ports: [{targetPort: "80"}, {targetPort: http}, {targetPort: "080"}]}}`,
			`{spec: {ports: [{targetPort: 80}, {targetPort: http}, {targetPort: "080"}]}}`,
		},
		"nulls go, and empty values stay": {"Service", `{spec: {type: null, selector: {}, ports: []}}`, `{spec: {selector: {}, ports: []}}`},
		"unknowns pass":                   {"Service", `{metadata: "?", spec: {ports: ["?", {port: "?"}]}}`, `{metadata: "?", spec: {ports: ["?", {port: "?"}]}}`},
		"what the server sets goes":       {"Service", `{metadata: {uid: x, generation: 1}, status: {a: 1}}`, `{metadata: {namespace: default}}`},
		"a cluster-scoped kind":           {"Namespace", `{metadata: {name: a, namespace: b}}`, `{metadata: {name: a}}`},
		"stringData wins over data":       {"Secret", `{data: {a: eA==, b: eA==}, stringData: {b: 1}}`, `{data: {a: eA==, b: MQ==}}`},
		"unknown stringData":              {"Secret", `{data: {a: eA==}, stringData: "?"}`, `{data: "?"}`},
	} {
		t.Run(name, func(t *testing.T) {
			fitted, misfits := coreKind(t, c.kind).Fit(schematest.Object(t, c.manifest))
			if misfits != nil {
				t.Fatal(misfits)
			}
			same(t, fitted, c.want)
		})
	}
}

func TestNullsThatTheServerStores(t *testing.T) {
	text, open := &openapi.Schema{Type: openapi.String}, &openapi.Schema{Type: openapi.Object, Open: true}
	texts := &openapi.Schema{Type: openapi.Object, Open: true, Entries: text}
	object := func(fields map[string]*openapi.Schema) *openapi.Schema {
		return &openapi.Schema{Type: openapi.Object, Open: true, Fields: fields}
	}
	widget := morph.Kind{Rules: kinds.For(kinds.Ref{APIVersion: "example.com/v1"}.GroupKind()), Schema: object(map[string]*openapi.Schema{
		"metadata": object(map[string]*openapi.Schema{"labels": texts}), "spec": object(map[string]*openapi.Schema{"size": text, "tags": texts, "values": open}),
	})}
	for name, c := range map[string]struct {
		kind           morph.Kind
		manifest, want string
	}{
		"a map of strings":    {coreKind(t, "ConfigMap"), `{apiVersion: v1, data: {a: null}, immutable: null}`, `{apiVersion: v1, data: {a: ""}}`},
		"a Secret":            {coreKind(t, "Secret"), `{apiVersion: v1, data: {a: null}, stringData: {b: null}}`, `{apiVersion: v1, data: {a: "", b: ""}}`},
		"a map of quantities": {coreKind(t, "ResourceQuota"), `{apiVersion: v1, spec: {hard: {cpu: null}}}`, `{apiVersion: v1, spec: {hard: {}}}`},
		"a custom kind": {
			widget, `{apiVersion: example.com/v1, status: null, metadata: {uid: null, labels: {a: null}}, spec: {size: null, tags: {a: null}, values: {a: [{b: null}]}}}`,
			`{apiVersion: example.com/v1, metadata: {labels: {a: ""}}, spec: {tags: {}, values: {a: [{b: null}]}}}`,
		},
	} {
		manifest := schematest.Object(t, c.manifest)
		fitted, misfits := c.kind.Fit(manifest, c.kind.Nulls(manifest)...)
		got, _ := json.Marshal(fitted)
		if want, _ := json.Marshal(schematest.Object(t, c.want)); misfits != nil || string(got) != string(want) {
			t.Errorf("%s: got %s and %v, want %s", name, got, misfits, want)
		}
	}
}

func TestLeadingZeroIsNoInteger(t *testing.T) {
	for text, want := range map[string]string{"0400": "write 256, or", "080": "Write 80", "007": "Write 7", "0": "", "10": ""} {
		_, misfits := coreKind(t, "Service").Fit(tree.Object{"spec": tree.Object{"healthCheckNodePort": text}})
		if got := misfits.Error(); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestMisfitsNameThePlaceAndNeverTheValue(t *testing.T) {
	_, misfits := coreKind(t, "Secret").Fit(schematest.Object(t, `{data: {key: hunter2!}, immutable: hunter2, stringdata: {}, type: [hunter2]}`))
	want := []string{
		"data.key: this must be base64 text, as base64encode() gives, and the value given does not read as that",
		"immutable: this must be true or false, and the value given does not read as that",
		`stringdata: there is no such field. Did you mean "stringData"?`,
		"type: this must be a string, not a list",
	}
	if diff := cmp.Diff(want, strings.Split(misfits.Error(), "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestAListThatIsMergedTakesEachItemOnce(t *testing.T) {
	const hidden = `"` + morph.Placeholder + `"`
	for container, want := range map[string]string{
		`ports: [{containerPort: 80}, null, {containerPort: "80", protocol: TCP}]`: `ports[2]: this has containerPort 80 and protocol "TCP", as item 0`,
		`env: [{name: a}, {name: b}, {name: b, value: c}]`:                         `env[2]: this has name "b", as item 1 has`,
		`ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]`:         "",
		`env: [{name: "?"}, {name: "?"}, "?", "?", null, null]`:                    "",
		`env: [{name: ` + hidden + `}, {name: ` + hidden + `}, {value: a}, {}]`:    "",
		`args: [-v, -v]`: "",
	} {
		_, misfits := coreKind(t, "Pod").Fit(schematest.Object(t, `{spec: {containers: [{`+container+`}]}}`))
		if len(misfits) != min(len(want), 1) || !strings.Contains(misfits.Error(), want) {
			t.Errorf("%s: got %q, want %q", container, misfits.Error(), want)
		}
	}
	_, misfits := coreKind(t, "Pod").Fit(schematest.Object(t, `{metadata: {finalizers: [a, b, a]}}`))
	if want := "metadata.finalizers[2]: this repeats item 0"; !strings.HasPrefix(misfits.Error(), want) {
		t.Errorf("got %q, want %q", misfits.Error(), want)
	}
}

func TestABadQuantityIsNamedWithItsValue(t *testing.T) {
	const hard = `{a: 64MB, b: 1 Gi, c: "", d: 1K, ok1: " 1Gi ", ok2: 0.5, ok3: "1e3", ok4: "+.5m", ok5: 7, ok6: "?"}`
	_, misfits := coreKind(t, "ResourceQuota").Fit(schematest.Object(t, `{spec: {hard: `+hard+`}}`))
	var got []string
	for _, misfit := range misfits {
		named, _, _ := strings.Cut(misfit.Error(), " is not a quantity")
		got = append(got, named)
	}
	if diff := cmp.Diff([]string{`spec.hard.a: "64MB"`, `spec.hard.b: "1 Gi"`, `spec.hard.c: ""`, `spec.hard.d: "1K"`}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSendableDropsNullItemsOnlyFromTypedLists(t *testing.T) {
	sent := coreKind(t, "Service").Sendable(schematest.Object(t, `{spec: {ports: [null, {port: 1}], free: [null]}}`))
	same(t, sent, `{spec: {ports: [{port: 1}], free: [null]}}`)
}

// near generates values that mostly follow a schema.
func near(t *rapid.T, schema *openapi.Schema, depth int) any {
	switch {
	case depth == 0 || rapid.IntRange(0, 9).Draw(t, "stray") == 9:
		return proptest.Value(1).Draw(t, "anything")
	case schema.Is(openapi.List):
		return []any{near(t, schema.Items, depth-1), near(t, schema.Items, depth-1)}
	case !schema.Is(openapi.Object):
		return rapid.SampledFrom([]any{"80", "1e2", "true", "a", "eA==", "0.50", int64(7), 0.25, true, nil}).Draw(t, "scalar")
	}
	object := tree.Object{}
	for _, key := range rapid.SliceOfN(rapid.SampledFrom(append(schema.FieldNames(), "key")), 1, 5).Draw(t, "keys") {
		object[key] = near(t, schema.Child(tree.Key(key)), depth-1)
	}
	return object
}

func TestFittingTwiceEqualsFittingOnce(t *testing.T) {
	all := []morph.Kind{coreKind(t, "Pod"), coreKind(t, "Service"), coreKind(t, "Secret"), coreKind(t, "ResourceQuota")}
	proptest.Check(t, 2000, func(t *rapid.T) {
		kind := all[rapid.IntRange(0, len(all)-1).Draw(t, "kind")]
		manifest, _ := near(t, kind.Schema, 6).(tree.Object)
		original := tree.Copy(manifest)
		once, _ := kind.Fit(manifest)
		twice, _ := kind.Fit(once)
		if diff := cmp.Diff(once, twice) + cmp.Diff(original, manifest); diff != "" {
			t.Fatal(diff)
		}
	})
}
