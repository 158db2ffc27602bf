package crd

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/morph"
)

func TestValidate(t *testing.T) {
	const (
		limited = "size: {type: integer, maximum: 10}"
		ordered = `range: {type: object, properties: {min: {type: integer}, max: {type: integer}},
			x-kubernetes-validations: [{rule: self.min <= self.max, fieldPath: .min, messageExpression: "'got ' + string(self.min)"}]}`
		ports = `ports: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
			items: {type: object, required: [name], properties: {name: {type: string}}}}`
	)
	for name, test := range map[string]struct {
		properties, spec string
		want             []string
	}{
		"valid":              {limited, "size: 10", nil},
		"an unknown field":   {limited, "sise: 1", nil},
		"a limit":            {limited, "size: 11", []string{"spec.size: should be less than or equal to 10"}},
		"a type":             {limited, "size: secret", []string{"spec.size: must be of type integer"}},
		"a format":           {"at: {type: string, format: date}", "at: secret", []string{"spec.at: must be of type date"}},
		"an enum":            {"mode: {type: string, enum: [a, b]}", "mode: secret", []string{`spec.mode: must be one of "a", "b"`}},
		"a required field":   {ports, "ports: [{name: a}, {}]", []string{"spec.ports[1].name: is required"}},
		"a repeated key":     {ports, "ports: [{name: secret}, {name: secret}]", []string{"spec.ports[1]: repeats an earlier item"}},
		"defaults are first": {"a: {type: object, default: {}, required: [b], properties: {b: {type: string, default: c}}}", "", nil},
		"a key with dots": {
			"tags: {type: object, additionalProperties: {type: string, pattern: '^x'}}", "tags: {a: x, a.b/c: secret}",
			[]string{`spec.tags["a.b/c"]: should match '^x'`},
		},
		"alternatives": {
			"a: {type: object, properties: {b: {type: string}, c: {type: string}}, oneOf: [{required: [b]}, {required: [c]}]}", "a: {b: x, c: x}",
			[]string{"spec.a: must validate one and only one schema (oneOf). Found 2 valid alternatives"},
		},
		"an embedded object": {
			"a: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}", "a: {apiVersion: se/cr/et}",
			[]string{"spec.a.apiVersion: is not valid in a Kubernetes object", "spec.a.kind: is required"},
		},
		"a rule": {ordered, "range: {min: 7, max: 1}", []string{"spec.range.min: breaks the rule `self.min <= self.max`"}},
		"a rule that fails to run": {
			`a: {type: string, x-kubernetes-validations: [{rule: "{'b': true}[self]", message: must be b}]}`, "a: secret",
			[]string{`spec.a: breaks the rule "must be b"`},
		},
		"a rule for updates":      {"a: {type: string, x-kubernetes-validations: [{rule: self != oldSelf}]}", "a: b", nil},
		"an unknown value":        {limited, `size: "?"`, nil},
		"a placeholder":           {limited, "size: " + morph.Placeholder, nil},
		"unknown keys":            {ports, `ports: [{name: "?"}, {name: "?"}, "?"]`, nil},
		"a rule on an unknown":    {ordered, `range: {min: 7, max: "?"}`, nil},
		"a rule on unknown whole": {ordered, `range: "?"`, nil},
		"a rule beside an unknown": {
			limited + ", " + ordered, `size: "?", range: {min: 7, max: 1}`, []string{"spec.range.min: breaks the rule `self.min <= self.max`"},
		},
	} {
		var got []string
		for _, fault := range define(t, widgetCRD(t, group, "v1="+test.properties)).Validate(t.Context(), widget(t, group+"/v1", "one", test.spec)) {
			got = append(got, fault.Error())
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}

func TestValidateLeavesStatusToItsSubresource(t *testing.T) {
	crd := with(t, widgetCRD(t, group, "v1="), rootSchema+".properties.status", "{type: object, required: [phase], properties: {phase: {type: string}}}")
	object := with(t, widget(t, group+"/v1", "one", ""), "status", "{}")
	if faults := define(t, crd).Validate(t.Context(), object); len(faults) != 1 {
		t.Errorf("without the subresource, got %v", faults)
	}
	if faults := define(t, with(t, crd, "spec.versions[0].subresources", "{status: {}}")).Validate(t.Context(), object); len(faults) != 0 {
		t.Errorf("with the subresource, got %v", faults)
	}
}
