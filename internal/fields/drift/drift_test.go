package drift_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
)

func TestEditsMakeTheManifestSayWhatIsLive(t *testing.T) {
	schema := schematest.Schema(t, "v1", "PodTemplate").At(tree.At("template", "spec"))
	for name, c := range map[string]struct{ declared, live, want string }{
		"undeclared fields are no drift": {`{hostname: a}`, `{hostname: a, dnsPolicy: None}`, `{hostname: a}`},
		"a changed value":                {`{hostname: a}`, `{hostname: b}`, `{hostname: b}`},
		"a removed struct goes whole":    {`{hostname: a, securityContext: {runAsUser: 1}}`, `{hostname: a}`, `{hostname: a}`},
		"a respelt quantity":             {`{overhead: {cpu: "0.5"}}`, `{overhead: {cpu: 500m}}`, `{overhead: {cpu: "0.5"}}`},
		"items match by key, in the manifest's order, without foreign ones": {
			`{containers: [{name: a, image: a}, {name: b, image: b}]}`, `{containers: [{name: x}, {name: b, image: new}, {name: a, image: a}]}`,
			`{containers: [{name: a, image: a}, {name: b, image: new}]}`,
		},
		"a removed item":            {`{containers: [{name: a}, {name: b}]}`, `{containers: [{name: b}]}`, `{containers: [{name: b}]}`},
		"an atomic list":            {`{tolerations: [{key: a}]}`, `{tolerations: [{key: b}, {key: a}]}`, `{tolerations: [{key: b}, {key: a}]}`},
		"inside an atomic list":     {`{tolerations: [{key: a}]}`, `{tolerations: [{key: a, value: v}]}`, `{tolerations: [{key: a, value: v}]}`},
		"a null item is omitted":    {`{tolerations: [null, {key: a}]}`, `{tolerations: [{key: b}]}`, `{tolerations: [null, {key: b}]}`},
		"a free-form shape":         {`{free: {a: [1]}}`, `{free: {a: {b: 1}}}`, `{free: {a: {b: 1}}}`},
		"a placeholder for nothing": {`{hostname: (sensitive value in the cluster)}`, `{}`, `{}`},
		"the placeholder matches":   {`{hostname: (sensitive value in the cluster)}`, `{hostname: a}`, `{hostname: (sensitive value in the cluster)}`},
	} {
		declared := schematest.Object(t, c.declared)
		var edits []tree.Edit
		for _, difference := range drift.Compare(declared, schematest.Object(t, c.live), schema) {
			edits = append(edits, difference.Edit())
		}
		if diff := cmp.Diff(schematest.Object(t, c.want), tree.Edited(declared, edits)); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}

func TestRecordAcceptsTheAnswerAndNothingElse(t *testing.T) {
	schema := schematest.Schema(t, "v1", "Pod")
	declared := schematest.Object(t, `{spec: {hostNetwork: false, securityContext: {sysctls: []}}}`)
	record := drift.Record{}.With(drift.Compare(declared, schematest.Object(t, `{spec: {}}`), schema)...)
	for live, want := range map[string]string{
		`{spec: {}}`: "",
		`{spec: {securityContext: {runAsUser: 1}}}`: "",
		`{spec: {hostNetwork: true}}`:               "spec.hostNetwork",
	} {
		var drifted tree.Paths
		for _, difference := range drift.Compare(declared, schematest.Object(t, live), schema) {
			if !record.Has(difference) {
				drifted = append(drifted, difference.Path)
			}
		}
		if drifted.String() != want {
			t.Errorf("%s: drift at %q, want %q", live, drifted, want)
		}
	}
}

func TestChanges(t *testing.T) {
	schema := schematest.Schema(t, "v1", "PodTemplate").At(tree.At("template", "spec"))
	for name, c := range map[string]struct {
		before, after string
		want          []drift.Change
	}{
		"a respelling is none": {`{overhead: {cpu: 2000m}}`, `{overhead: {cpu: 2}}`, nil},
		"inside an item":       {`{containers: [{name: a, image: a}]}`, `{containers: [{name: a, image: b}]}`, changed("containers[0].image")},
		"a new item":           {`{containers: [{name: a}]}`, `{containers: [{name: b}, {name: a}]}`, changed("containers")},
		"an atomic value":      {`{tolerations: [{key: a}]}`, `{tolerations: [{key: b}]}`, changed("tolerations")},
		"a new struct":         {`{}`, `{securityContext: {runAsUser: 1}}`, changed("securityContext.runAsUser")},
		"an unknown":           {`{hostname: a}`, `{hostname: "?"}`, changed("hostname")},
		"a removal":            {`{hostname: a}`, `{}`, []drift.Change{{Path: tree.At("hostname"), Removed: true}}},
	} {
		if diff := cmp.Diff(c.want, drift.Changes(schematest.Object(t, c.before), schematest.Object(t, c.after), schema)); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}

func changed(path string) []drift.Change { return []drift.Change{{Path: tree.MustParsePath(path)}} }
