package crd

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/tree"
)

const (
	group      = "example.com"
	rootSchema = "spec.versions[0].schema.openAPIV3Schema"
	specSchema = rootSchema + ".properties.spec"
)

func TestDefineNeedsTheKindAndItsVersions(t *testing.T) {
	crd := widgetCRD(t, group, "v1="+size)
	for _, path := range []string{"spec", "spec.group", "spec.scope", "spec.names.kind", "spec.versions", "spec.versions[0]", "spec.versions[0].served"} {
		if _, err := Define(with(t, crd, path, `"?"`)); !errors.Is(err, ErrIncomplete) {
			t.Errorf("with %s unknown, got %v", path, err)
		}
	}
}

func TestKindFitsAnObjectBeforeItsCRDExists(t *testing.T) {
	definition := define(t, widgetCRD(t, group, "v1="+size, "-v2="+size, `v3=size: "?"`))
	for _, version := range []string{"v2", "v3", "v4"} {
		if _, found := definition.Kind(version); found {
			t.Errorf("%s has a kind", version)
		}
	}
	kind, _ := definition.Kind("v1")
	_, misfits := kind.Fit(widget(t, group+"/v1", "one", "sise: 1, size: many"))
	wantText(t, misfits.Error(), `spec.sise: there is no such field. Did you mean "size"?`, "spec.size: ")
}

func TestKindFitsWhatTheServerWouldStore(t *testing.T) {
	const item = "items: {type: object, properties: {a: {type: object, properties: {b: {type: string}}}}}"
	crd := widgetCRD(t, group, "v1=free: {type: array, x-kubernetes-preserve-unknown-fields: true, "+item+"}, closed: {type: array, "+item+`},
		limit: {type: integer, nullable: true, default: 5}, needed: {type: string, nullable: true},
		optional: {type: string, nullable: true}, mode: {type: string, default: slow}`)
	kind, _ := define(t, with(t, crd, specSchema+".required", "[needed]")).Kind("v1")

	_, misfits := kind.Fit(widget(t, group+"/v1", "one", "free: [{more: 1, a: {more: 1}}], closed: [{more: 1}]"))
	var unknown tree.Paths
	for _, misfit := range misfits {
		unknown = append(unknown, misfit.Path)
	}
	if got := unknown.String(); got != "spec.closed[0].more, spec.free[0].a.more" {
		t.Errorf("the unknown fields are %s", got)
	}

	manifest := widget(t, group+"/v1", "one", "limit: null, needed: null, optional: null, mode: null")
	fitted, misfits := kind.Fit(manifest, kind.Nulls(manifest)...)
	if diff := cmp.Diff(tree.Object{"limit": tree.Null{}, "needed": tree.Null{}}, fitted["spec"]); diff != "" || len(misfits) > 0 {
		t.Errorf("%v, -want +got:\n%s", misfits, diff)
	}
}

func TestAlters(t *testing.T) {
	before := widgetCRD(t, group, "v1=size: {type: integer, maximum: 10}", "v2="+size)
	for _, test := range []struct {
		path, value string
		want        bool
	}{
		{"metadata.labels", "{team: shop}", false},
		{"spec.conversion", "{strategy: None}", false},
		{"spec.names.singular", "widget", false},
		{"spec.versions[0].additionalPrinterColumns", "[{name: Size, type: integer, jsonPath: .spec.size}]", false},
		{"spec.versions[1].schema.openAPIV3Schema.required", "[spec]", false},
		{specSchema + ".properties.size.description", "How large it is.", false},
		{specSchema + ".properties.size.nullable", "false", false},
		{specSchema + ".required", "[]", false},
		{specSchema + ".properties.size.maximum", "10.0", false},
		{specSchema + ".properties.size.maximum", "11", true},
		{specSchema + ".properties.size.maximum", `"?"`, true},
		{specSchema + ".properties.size.default", "1", true},
		{specSchema + ".properties.description", "{type: string}", true},
		{specSchema + ".x-kubernetes-validations", "[{rule: self.size > 1}]", true},
		{"spec.versions[0].subresources", "{status: {}}", true},
		{"spec.versions[0].served", "false", true},
		{"spec.versions[0].name", "v3", true},
		{"spec.scope", "Cluster", true},
		{"spec.versions", `"?"`, true},
	} {
		if got := Alters(before, with(t, before, test.path, test.value), "v1"); got != test.want {
			t.Errorf("%s = %s: got %t", test.path, test.value, got)
		}
	}
}

func TestBridge(t *testing.T) {
	hooked := func(url string, versions ...string) tree.Object {
		return with(t, widgetCRD(t, group, versions...), "spec.conversion", "{strategy: Webhook, webhook: {clientConfig: {url: "+url+"}}}")
	}
	plain := func(versions ...string) tree.Object { return widgetCRD(t, group, versions...) }
	for name, test := range map[string]struct{ live, planned, want tree.Object }{
		"nothing is dropped":   {plain("v1="), plain("v2=", "-v1="), nil},
		"a new CRD is needed":  {plain("v1="), with(t, plain("v2="), "spec.scope", "Cluster"), nil},
		"straight to new":      {plain("v1=" + size), plain("v2="), plain("v2=", "v1="+size)},
		"unserved stays so":    {plain("v2=", "-v1="), plain("v2="), plain("v2=", "-v1=")},
		"the webhook goes too": {hooked("old", "v2=", "v1="), plain("v2="), hooked("old", "v2=", "v1=")},
		"the webhook changes":  {hooked("old", "v2=", "v1="), hooked("new", "v2="), hooked("old", "v2=", "v1=")},
		"the target is new":    {hooked("old", "v1="), hooked("new", "v2="), hooked("new", "v2=", "v1=")},
	} {
		got, bridged := Bridge(test.live, test.planned)
		if test.want != nil {
			mark(tree.MustParsePath("spec.versions[0]").Get(test.want).(tree.Object))
			test.want = with(t, test.want, "spec.versions[1].deprecated", "true")
			test.want = with(t, test.want, "spec.versions[1].deprecationWarning", "this API version is being removed, and its objects are moving to v2")
		}
		if diff := cmp.Diff(test.want, got); diff != "" || bridged != (test.want != nil) {
			t.Errorf("%s: bridged is %t, -want +got:\n%s", name, bridged, diff)
		}
	}
}

func TestMayLose(t *testing.T) {
	const (
		open   = "a: {type: object, x-kubernetes-preserve-unknown-fields: true}"
		closed = "a: {type: object, properties: {b: {type: string}}}"
		list   = "a: {type: array, items: {type: object, properties: {b: {type: string}}}}"
		texts  = "a: {type: object, additionalProperties: {type: string}}"
	)
	for _, test := range []struct {
		from, to string
		want     bool
	}{
		{size, "size: {type: integer, maximum: 1}, " + closed, false},
		{closed, open, false},
		{size, closed, true},
		{open, closed, true},
		{texts, closed, true},
		{open, "a: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {b: {type: string}}}", false},
		{open, "a: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {b: {type: object}}}", true},
		{"a: {type: object, additionalProperties: true}", closed, true},
		{"a: {type: object, x-kubernetes-embedded-resource: true, properties: {b: {type: string}}}", closed, true},
		{list, "a: {type: array, items: {type: object}}", true},
		{size, `size: "?"`, true},
	} {
		both := define(t, widgetCRD(t, group, "v1="+test.from, "v2="+test.to))
		if got := mayLose(both.version("v1"), both.version("v2")); got != test.want {
			t.Errorf("from %s to %s: got %t", test.from, test.to, got)
		}
	}
}
