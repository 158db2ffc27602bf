package crd

import (
	"fmt"
	"strings"
	"testing"

	kubejson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"terraform-provider-kubernetes/internal/tree"
)

const size = "size: {type: integer}"

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// parse reads an object in YAML. The string "?" stands for an unknown value.
func parse(tb testing.TB, text string) tree.Object {
	tb.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	must(tb, err)
	var object tree.Object
	must(tb, kubejson.Unmarshal(data, &object))
	for _, path := range tree.Find(object, func(v any) bool { return v == "?" }) {
		path.Set(object, tree.Unknown{})
	}
	return object
}

// widgetCRD defines the kind Widget. Each version is "NAME=PROPERTIES OF SPEC",
// with a "-" in front if it is not served. The first is the storage version.
func widgetCRD(tb testing.TB, group string, versions ...string) tree.Object {
	tb.Helper()
	var entries []string
	for i, version := range versions {
		name, properties, _ := strings.Cut(version, "=")
		name, unserved := strings.CutPrefix(name, "-")
		entries = append(entries, fmt.Sprintf(
			"{name: %s, served: %t, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}",
			name, !unserved, i == 0, properties))
	}
	return parse(tb, fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.%[1]s}
spec: {group: %[1]s, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [%[2]s]}`, group, strings.Join(entries, ", ")))
}

// with returns a copy of an object that has a value, given in YAML, at a path.
func with(tb testing.TB, object tree.Object, path, value string) tree.Object {
	tb.Helper()
	return tree.Edited(object, []tree.Edit{{Path: tree.MustParsePath(path), Value: parse(tb, "value: "+value)["value"]}})
}

func widget(tb testing.TB, apiVersion, name, spec string) tree.Object {
	tb.Helper()
	return parse(tb, fmt.Sprintf("{apiVersion: %s, kind: Widget, metadata: {name: %s, namespace: default}, spec: {%s}}", apiVersion, name, spec))
}

func define(tb testing.TB, manifest tree.Object) *Definition {
	tb.Helper()
	definition, err := Define(manifest)
	must(tb, err)
	return definition
}

func wantText(tb testing.TB, got string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			tb.Errorf("%q is missing from: %s", part, got)
		}
	}
}
