package intent

import (
	"reflect"
	"testing"

	"terraform-provider-kubernetes/internal/test/schematest"
)

func TestDefaultsYieldToTheManifest(t *testing.T) {
	for _, c := range []struct{ defaults, manifest, want string }{
		{`{labels: {team: shop}}`, `{metadata: {}, spec: {template: {metadata: {}}}}`, `{metadata: {labels: {team: shop}}, spec: {template: {metadata: {}}}}`},
		{`{labels: {team: shop, cost: a}}`, `{metadata: {labels: {team: own}}}`, `{metadata: {labels: {team: own, cost: a}}}`},
		{`{labels: {team: shop, none: null}}`, `{metadata: {labels: {team: null}}}`, `{metadata: {labels: {team: shop}}}`},
		{`{labels: {}, annotations: null}`, `{metadata: {}}`, `{metadata: {}}`},
		{`{annotations: "?"}`, `{metadata: {annotations: {a: b}}}`, `{metadata: {annotations: "?"}}`},
		{`{labels: {team: shop}}`, `{metadata: {labels: "?"}}`, `{metadata: {labels: "?"}}`},
		{`{labels: {team: shop}}`, `{metadata: {labels: [wrong]}}`, `{metadata: {labels: [wrong]}}`},
	} {
		manifest := schematest.Object(t, c.manifest)
		got := Defaults(schematest.Object(t, c.defaults)).In(manifest)
		if !reflect.DeepEqual(got, schematest.Object(t, c.want)) || !reflect.DeepEqual(manifest, schematest.Object(t, c.manifest)) {
			t.Errorf("%s in %s gives %v, and leaves %v", c.defaults, c.manifest, got, manifest)
		}
	}
}
