package morph_test

import (
	"testing"

	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/openapi"
)

func TestShapePadsThreeLevelsAndDropsBookkeeping(t *testing.T) {
	object := func(fields map[string]*openapi.Schema) *openapi.Schema {
		return &openapi.Schema{Type: openapi.Object, Fields: fields}
	}
	schema := object(map[string]*openapi.Schema{
		"data": nil, "status": nil,
		"metadata": object(map[string]*openapi.Schema{"annotations": nil, "managedFields": nil}),
		"spec":     object(map[string]*openapi.Schema{"a": nil, "deep": object(map[string]*openapi.Schema{"b": nil})}),
	})
	live := schematest.Object(t, `{status: {a: 1}, spec: {deep: {}},
	  metadata: {managedFields: [], annotations: {kubectl.kubernetes.io/last-applied-configuration: secret}}}`)
	same(t, morph.Shape(live, schema, schematest.Paths("status")), `{data: null, metadata: {annotations: null}, spec: {a: null, deep: {}}}`)
}

func TestSplitAndJoin(t *testing.T) {
	const whole = `{data: {a: 1}, spec: {env: [{v: 1}, {v: 2, w: 3}], args: [p, q]}}`
	public, sensitive := morph.Split(schematest.Object(t, whole), schematest.Paths("data", "spec.env[1].v", "spec.args[0]", "absent"))
	same(t, public, `{data: null, spec: {env: [{v: 1}, {w: 3}], args: [null, q]}}`)
	same(t, sensitive, `{data: {a: 1}, spec: {env: [null, {v: 2}], args: [p]}}`)
	same(t, morph.Join(public, sensitive), whole)

	if _, sensitive := morph.Split(schematest.Object(t, `{spec: "?"}`), schematest.Paths("spec.a")); !tree.IsUnknown(sensitive) {
		t.Errorf("under an unknown, the sensitive part is %v", sensitive)
	}
}

func TestPlannedPlaces(t *testing.T) {
	schema := schematest.Schema(t, "v1", "Pod")
	withdraw := func(shaped tree.Object, path tree.Path) { morph.Withdraw(shaped, path, schema) }
	for name, c := range map[string]struct {
		plan               func(tree.Object, tree.Path)
		path, shaped, want string
	}{
		"a value":                   {morph.Unsettle, "spec.a", `{spec: {a: 1, b: 1}}`, `{spec: {a: "?", b: 1}}`},
		"the first missing parent":  {morph.Unsettle, "spec.a.b.c", `{spec: {z: 1}}`, `{spec: {a: "?", z: 1}}`},
		"a list that is too short":  {morph.Unsettle, "spec.a[1].b", `{spec: {a: [1]}}`, `{spec: {a: "?"}}`},
		"nothing outside the frame": {morph.Unsettle, "metadata.new", `{metadata: {name: a}}`, `{metadata: {name: a}}`},
		"an entry goes":             {withdraw, "spec.nodeSelector.a", `{spec: {nodeSelector: {a: 1, b: 1}}}`, `{spec: {nodeSelector: {b: 1}}}`},
		"a map may go with it":      {withdraw, "spec.nodeSelector.a", `{spec: {nodeSelector: {a: 1}}}`, `{spec: {nodeSelector: "?"}}`},
		"a field may get a default": {withdraw, "spec.dnsPolicy", `{spec: {dnsPolicy: None, z: 1}}`, `{spec: {dnsPolicy: "?", z: 1}}`},
	} {
		t.Run(name, func(t *testing.T) {
			shaped := schematest.Object(t, c.shaped)
			c.plan(shaped, tree.MustParsePath(c.path))
			same(t, shaped, c.want)
		})
	}
}

func TestFillKeepsWhatWasKnownAndFollowsItems(t *testing.T) {
	planned := schematest.Object(t, `{spec: {hostname: old, dropped: "?", containers: [{name: web, image: "?"}]}}`)
	actual := schematest.Object(t, `{spec: {hostname: new, containers: [{name: proxy, image: p}, {name: web, image: w}]}}`)
	same(t, morph.Fill(planned, actual, schematest.Schema(t, "v1", "Pod")), `{spec: {hostname: old, dropped: null, containers: [{name: web, image: w}]}}`)
}

func TestOutlineHoldsNoValueAndResolvesToTheLiveOnes(t *testing.T) {
	schema := schematest.Schema(t, "v1", "Pod")
	outline := morph.Outline(schematest.Object(t, `{spec: {containers: [{name: web, args: [a, b], env: [{name: A, value: a}]}]}}`), schema)
	if got := morph.Placeholders(outline).String(); got != "spec.containers[0].args, spec.containers[0].env[0].value" {
		t.Errorf("placeholders at %s", got)
	}
	declared := schematest.Object(t, `{spec: {containers: [{name: side}, {name: web, env: [{name: B}]}]}}`)
	live := schematest.Object(t, `{spec: {containers: [{name: web, env: [{name: A, value: live}]}]}}`)
	same(t, morph.Resolve(morph.Merge(declared, outline, schema), schema, live),
		`{spec: {containers: [{name: side}, {name: web, env: [{name: B}, {name: A, value: live}]}]}}`)
}
