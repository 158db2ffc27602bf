package outline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/payload/stream"
)

const widgetSchema = `
type: object
description: A widget.
properties:
  status: {type: object, properties: {ready: {type: boolean}}}
  spec:
    type: object
    required: [size]
    properties:
      size: {type: integer, description: How large.}
      port: {x-kubernetes-int-or-string: true}
      disks:
        type: array
        items:
          type: object
          default: {description: none}
          properties: {description: {type: string}, class: {type: string, description: Which class.}}
`

var firstSchema = tree.MustParsePath("spec.versions[0].schema.openAPIV3Schema")

func crdOf(schema any) tree.Object {
	crd := tree.Object{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
	firstSchema.Set(crd, schema)
	return crd
}

func summaryOf(t *testing.T, schema string) tree.Object {
	object, err := stream.ReadObject(schema)
	if err != nil {
		t.Fatal(err)
	}
	return firstSchema.Get(Of(crdOf(object))).(tree.Object)
}

// Digests are in state, so a release that computed others would plan an update of every CRD.
func TestSummary(t *testing.T) {
	want := tree.Object{
		"spec.disks":     "array, 2 fields, digest 8261e1871db2d3d8",
		"spec.port":      "digest 1bab5f85b0cd3990",
		"spec.size":      "integer, required, digest 5ac7ecbc69a106bb",
		"(rest)":         "3 fields, digest 3104e5aa74adae35",
		"(descriptions)": "digest 960866584fe8c6cc",
	}
	if diff := cmp.Diff(want, summaryOf(t, widgetSchema)); diff != "" {
		t.Error(diff)
	}
}

func TestAChangeShowsInItsOwnLine(t *testing.T) {
	before := summaryOf(t, widgetSchema)
	for _, test := range []struct{ old, new, lines string }{
		{"Which class.", "What class.", "(descriptions)"},
		{"A widget.", "A gadget.", "(descriptions)"},
		{"string}, class: {type: string, description: Which class.}", "string, description: Which class.}, class: {type: string}",
			"(descriptions)"},
		{"description: {type: string}", "description: {type: integer}", "spec.disks"},
		{"description: none", "description: some", "spec.disks"},
		{"type: boolean", "type: string", "(rest)"},
		{"[size]", "[size, port]", "(rest) spec.port"},
		{"port:", "extra: {type: string}\n      port:", "spec.extra"},
	} {
		after := summaryOf(t, strings.Replace(widgetSchema, test.old, test.new, 1))
		changed := slices.DeleteFunc(tree.Keys(after), func(key string) bool { return before[key] == after[key] })
		if got := strings.Join(changed, " "); got != test.lines {
			t.Errorf("%q changes the lines %q, want %q", test.new, got, test.lines)
		}
	}
}

func TestLongTexts(t *testing.T) {
	fits := strings.Repeat("a", longestText)
	got := Of(tree.Object{"fits": fits, "list": []any{fits + "a"}})
	if text := got["list"].([]any)[0].(string); got["fits"] != fits || !strings.HasPrefix(text, "(4097 bytes, digest ") {
		t.Errorf("got %v", got)
	}
	if diff := cmp.Diff(tree.Object{"fits": fits, "list": []any{morph.Placeholder}}, Expanded(got)); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyTheSchemaOfACRDIsShortened(t *testing.T) {
	crd := crdOf(tree.Object{"type": "object"})
	if got := Expanded(Of(crd)); !tree.Equal(got, crdOf(morph.Placeholder)) {
		t.Errorf("an outline expands to %v", got)
	}
	if got := Expanded(crd); !tree.Equal(got, crdOf(tree.Object{"type": "object"})) {
		t.Errorf("a whole CRD expands to %v", got)
	}
	crd["apiVersion"] = "example.com/v1"
	if got := Of(crd); !tree.Equal(got, crd) {
		t.Errorf("another kind became %v", got)
	}
}

// schemaLike generates values that have a schema's keywords in the right places and in the wrong ones.
func schemaLike(depth int) *rapid.Generator[any] {
	long := rapid.Map(proptest.Text(), func(end string) any { return strings.Repeat("a", longestText) + end })
	leaf := rapid.OneOf(proptest.Value(0), proptest.Value(0), long)
	if depth == 0 {
		return leaf
	}
	keys := rapid.SampledFrom([]string{"properties", "spec", "description", "items", "required", "type", "default", "a"})
	inner := schemaLike(depth - 1)
	object := rapid.MapOfN(keys, inner, 0, 3).AsAny()
	return rapid.OneOf(object, object, rapid.SliceOfN(inner, 0, 2).AsAny(), leaf)
}

func allPlaces(v any, path tree.Path) tree.Paths {
	var places tree.Paths
	for _, step := range tree.Steps(v) {
		places = append(append(places, path.Child(step)), allPlaces(tree.Path{step}.Get(v), path.Child(step))...)
	}
	return places
}

func TestEveryChangeChangesTheOutline(t *testing.T) {
	values := schemaLike(3)
	proptest.Check(t, 3000, func(t *rapid.T) {
		spec := tree.Object{"properties": values.Draw(t, "fields"), "required": values.Draw(t, "required")}
		before := crdOf(tree.Object{"properties": tree.Object{"spec": spec, "status": values.Draw(t, "status")}})
		place := rapid.SampledFrom(allPlaces(before, nil)).Draw(t, "place")
		after := tree.Edited(before, []tree.Edit{{Path: place, Value: values.Draw(t, "value")}})
		original := tree.Copy(after)
		outline := Of(after)
		if tree.Equal(before, after) != tree.Equal(Of(before), outline) {
			t.Fatalf("the outlines are %v and %v", Of(before), outline)
		}
		if Expanded(outline); !tree.Equal(after, original) || !tree.Equal(Of(outline), Of(original)) {
			t.Fatal("an argument was changed, or an outline is not its own")
		}
	})
}

func BenchmarkOf(b *testing.B) {
	var schema any = tree.Object{"type": "string", "description": strings.Repeat("Words. ", 30)}
	for range 4 {
		fields := tree.Object{}
		for i := range 10 {
			fields[fmt.Sprint("field", i)] = schema
		}
		schema = tree.Object{"type": "object", "properties": fields}
	}
	crd := crdOf(tree.Object{"properties": tree.Object{"spec": schema}})
	text, _ := stream.EncodeJSON(crd)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		Of(crd)
	}
}
