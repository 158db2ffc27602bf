package crd

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

func noCluster() (*cluster.Client, error) { return nil, target.ErrClusterUnknown }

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
		for _, fault := range define(t, widgetCRD(t, group, "v1="+test.properties)).Validate(t.Context(), noCluster, Apply{Manifest: widget(t, group+"/v1", "one", test.spec)}) {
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
	if faults := define(t, crd).Validate(t.Context(), noCluster, Apply{Manifest: object}); len(faults) != 1 {
		t.Errorf("without the subresource, got %v", faults)
	}
	if faults := define(t, with(t, crd, "spec.versions[0].subresources", "{status: {}}")).Validate(t.Context(), noCluster, Apply{Manifest: object}); len(faults) != 0 {
		t.Errorf("with the subresource, got %v", faults)
	}
}

func TestValidateJudgesAsTheRelease(t *testing.T) {
	for name, test := range map[string]struct {
		properties, old, spec string
		// The manifest is at fault in these releases, and passes in the others that are tried.
		faulty []release
	}{
		"beyond int32":         {"a: {type: integer, format: int32}", "", "a: 4294967295", []release{36}},
		"a limit beyond int32": {"a: {type: integer, format: int32, maximum: 4294967295}", "", "a: 1", []release{36}},
		"beyond float":         {"a: {type: number, format: float}", "", "a: 1.0e+300", []release{36}},
		"an old format":        {"a: {type: string, format: ipv4}", "", "a: b", []release{29, 30, 34, 35, 36}},
		"a new format":         {"a: {type: string, format: k8s-short-name}", "", "a: A_", []release{35, 36}},
		"an unchanged value":   {"a: {type: integer, maximum: 5}, b: {type: string}", "a: 9", "a: 9, b: c", []release{29}},
	} {
		v := define(t, widgetCRD(t, group, "v1="+test.properties)).storage()
		var live tree.Object
		if test.old != "" {
			live = widget(t, group+"/v1", "one", test.old)
		}
		var faulty []release
		for _, r := range []release{29, 30, 34, 35, 36} {
			if len(v.validate(t.Context(), r, Apply{Manifest: widget(t, group+"/v1", "one", test.spec)}, live)) > 0 {
				faulty = append(faulty, r)
			}
		}
		if diff := cmp.Diff(test.faulty, faulty); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}

// The server is the judge here, whichever release the tests run on.
func TestValidateAgreesWithTheServer(t *testing.T) {
	t.Parallel()
	const (
		free   = "{x-kubernetes-preserve-unknown-fields: true}"
		number = "{type: integer}"
		pair   = "{type: object, properties: {p: {type: integer}, q: {type: integer}}"
		atomic = pair + ", x-kubernetes-map-type: atomic"
		fixed  = "{type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}"
	)
	// Each case has a field of its own in one CRD. We have applied ours to it, and an operator theirs.
	tests := map[string]struct{ before, after, ours, theirs, sent string }{
		"keptoverlimit":    {before: number, after: "{type: integer, maximum: 5}", ours: "9", sent: "9"},
		"changedoverlimit": {before: number, after: "{type: integer, maximum: 5}", ours: "9", sent: "8"},
		"keptagainstrule":  {before: number, after: "{type: integer, x-kubernetes-validations: [{rule: self < 5}]}", ours: "9", sent: "9"},
		"keptfixed":        {before: number, after: fixed, ours: "1", sent: "1"},
		"changedfixed":     {before: number, after: fixed, ours: "1", sent: "2"},
		"newfixed":         {before: number, after: fixed, sent: "2"},
		"theysupply":       {before: pair + "}", after: pair + ", required: [q]}", ours: "{p: 1}", theirs: "{q: 1}", sent: "{p: 2}"},
		"wedrop":           {before: pair + "}", after: pair + ", required: [q]}", ours: "{p: 1, q: 1}", sent: "{p: 1}"},
		"wedropfromatomic": {before: atomic + "}", after: atomic + ", required: [q]}", ours: "{p: 1, q: 1}", sent: "{p: 1}"},
		"beyondint32":      {before: free, after: "{type: integer, format: int32}", sent: "4294967295"},
		"limitbeyondint32": {before: free, after: "{type: integer, format: int32, maximum: 4294967295}", sent: "1"},
		"beyondfloat":      {before: free, after: "{type: number, format: float}", sent: "1.0e+300"},
		"newformat":        {before: free, after: "{type: string, format: k8s-short-name}", sent: "A_"},
	}
	s := newScene(t)
	before, after := "v1=other: "+number, "v1=other: "+number
	for name, test := range tests {
		before, after = before+", "+name+": "+test.before, after+", "+name+": "+test.after
	}
	s.install(s.crd(before))
	planned, predicted := define(t, s.crd(after)), map[string][]*report.Fault{}
	manifest := func(name string) tree.Object { return s.widget("v1", name, "other: 1, "+name+": "+tests[name].sent) }
	for name, test := range tests {
		for manager, value := range map[string]string{"Terraform": test.ours, "operator": test.theirs} {
			if value != "" {
				s.put(manager, s.widget("v1", name, name+": "+value))
			}
		}
		connect := func() (*cluster.Client, error) { return s.client, nil }
		predicted[name] = planned.Validate(t.Context(), connect, Apply{Manifest: manifest(name), Manager: "Terraform"})
	}
	if asked := s.proxy.Requests().Where(faultproxy.Path("/version")); len(asked) != 1 {
		t.Errorf("the version was asked for %d times", len(asked))
	}
	s.install(s.crd(after))
	for name, faults := range predicted {
		if _, err := apply(t.Context(), s.admin, "Terraform", manifest(name)); (err != nil) != (len(faults) > 0) {
			t.Errorf("%s: predicted %v, and the server says %v", name, faults, err)
		}
	}
}

func TestValidateAsksNothingAboutASoundManifest(t *testing.T) {
	connect := func() (*cluster.Client, error) {
		t.Error("the cluster was asked")
		return noCluster()
	}
	planned := define(t, widgetCRD(t, group, "v1=size: {type: integer, x-kubernetes-validations: [{rule: self < 5}]}"))
	planned.Validate(t.Context(), connect, Apply{Manifest: widget(t, group+"/v1", "one", "size: 1")})
}
