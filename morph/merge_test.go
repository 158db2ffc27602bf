package morph

import (
	"testing"

	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
)

func TestDisplaced(t *testing.T) {
	spec := schematest.Schema(t, "v1", "Pod").Fields["spec"]
	for name, c := range map[string]struct{ base, over, want string }{
		"a scalar is overridden":   {`{hostname: a}`, `{hostname: b}`, ``},
		"keyed items merge":        {`{containers: [{name: a, args: [x]}]}`, `{containers: [{name: b, args: [z]}]}`, ``},
		"a list inside an item":    {`{containers: [{name: a, args: [x]}]}`, `{containers: [{name: a, args: [z]}]}`, `containers[0].args`},
		"its items are repeated":   {`{tolerations: [{key: a}]}`, `{tolerations: [{key: b}, {key: a, value: v}]}`, ``},
		"an item loses a field":    {`{tolerations: [{key: a, effect: e}]}`, `{tolerations: [{key: a, value: v}]}`, `tolerations`},
		"a list the schema lacks":  {`{free: {users: [{name: a}, {name: b}]}}`, `{free: {users: [{name: a}]}}`, `free.users`},
		"a list that over ignores": {`{tolerations: [{key: a}]}`, `{hostname: b}`, ``},
	} {
		if got := Displaced(schematest.Object(t, c.base), schematest.Object(t, c.over), spec).String(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	base := schematest.Object(t, `{containers: [{name: a, args: [x]}]}`)
	if got := Displaced(base, tree.Object{"containers": tree.Unknown{}}, spec); got != nil {
		t.Errorf("an unknown value displaces %s", got)
	}
}
