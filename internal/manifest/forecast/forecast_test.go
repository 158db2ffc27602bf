package forecast

import (
	"testing"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/test/kindtest"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
)

func TestSelection(t *testing.T) {
	const object = `{spec: {size: 1, late: "?", ports: [{name: a, port: 80}, {name: b, port: 81}]}}`
	for path, want := range map[string]string{
		"spec.size":          `{size: 1}`,
		"spec.absent.deep":   `{absent: {deep: null}}`,
		"spec.late.deep":     `{late: {deep: "?"}}`,
		"spec.late[0].deep":  `{late: "?"}`,
		"spec.ports[1].port": `{ports: [null, {port: 81}]}`,
		"spec.ports[*].name": `{ports: [{name: a}, {name: b}]}`,
	} {
		t.Run(path, func(t *testing.T) {
			if got := Selection(schematest.Paths(path)).Of(schematest.Object(t, object))["spec"]; !isSame(got, schematest.Object(t, want)) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestRebase(t *testing.T) {
	for name, c := range map[string]struct{ planned, live, prior, want string }{
		"what is untouched comes from state": {`{a: "?", b: 2}`, `{a: 1, b: 2}`, `{a: 1, b: 1}`, `{a: "?", b: 1}`},
		"a key that came since stays out":    {`{a: "?", b: 2}`, `{a: 1, b: 2}`, `{a: 1}`, `{a: "?"}`},
		"a removed key goes":                 {`{b: 2}`, `{a: 1, b: 2}`, `{a: 1, b: 2}`, `{b: 2}`},
		"a list of another length":           {`{a: ["?", 2]}`, `{a: [1, 2]}`, `{a: [1]}`, `{a: "?"}`},
	} {
		t.Run(name, func(t *testing.T) {
			outputs := func(text string) Outputs { return Outputs{Object: schematest.Object(t, text)} }
			if got := Rebase(outputs(c.planned), outputs(c.live), outputs(c.prior)).Object; !isSame(got, schematest.Object(t, c.want)) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestFineLeavesUnknownOnlyWhatChanges(t *testing.T) {
	kind := kindtest.Core(t, "ConfigMap")
	manifest := func(data string) tree.Object {
		return schematest.Object(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: it, namespace: ns}, data: `+data+`}`)
	}
	prior := &intent.Prior{Manifest: manifest(`{same: a, changed: b, dropped: c}`), Seen: kind.Content(manifest(`{same: a, changed: b, dropped: c, theirs: d}`), false)}
	change, err := intent.NewChange(kind, intent.Config{Manifest: manifest(`{same: a, changed: z, added: z}`)}, prior)
	if err != nil {
		t.Fatal(err)
	}
	got := tree.At("data").Get(Update{Change: change, View: View{Kind: kind, Declared: change.Declared, Fields: Selection{tree.At("data")}}}.Fine(DryRun{}).Object)
	if !isSame(got, schematest.Object(t, `{same: a, changed: "?", added: "?", theirs: d}`)) {
		t.Errorf("got %v", got)
	}
}

func isSame(a, b any) bool { return refines(a, b) && refines(b, a) }

// refines is Terraform's rule: what was known stays, and so do the keys of an object and the length of a list.
func refines(later, earlier any) bool {
	steps := tree.Steps(earlier)
	switch {
	case tree.IsUnknown(earlier):
		return true
	case len(steps) == 0:
		return tree.Equal(later, earlier)
	case len(steps) != tree.Len(later):
		return false
	}
	for i, step := range tree.Steps(later) {
		if step != steps[i] || !refines(tree.Path{step}.Get(later), tree.Path{step}.Get(earlier)) {
			return false
		}
	}
	return true
}
