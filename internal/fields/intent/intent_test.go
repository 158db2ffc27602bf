package intent

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/test/kindtest"
	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

func configMap(t *testing.T, data string) tree.Object {
	t.Helper()
	return schematest.Object(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: it, namespace: ns, uid: "1"}, data: `+data+`}`)
}

// heldBy records who has which keys of data, each as in "Terraform=a,b".
func heldBy(live tree.Object, holders ...string) tree.Object {
	var entries []any
	for _, holder := range holders {
		manager, keys, _ := strings.Cut(holder, "=")
		fields, operation := tree.Object{}, "Update"
		for key := range strings.SplitSeq(keys, ",") {
			fields["f:"+key] = tree.Object{}
		}
		if manager == DefaultManager {
			operation = "Apply"
		}
		entries = append(entries, tree.Object{
			"manager": manager, "operation": operation, "apiVersion": "v1", "fieldsType": "FieldsV1", "fieldsV1": tree.Object{"f:data": fields},
		})
	}
	tree.At("metadata", "managedFields").Set(live, entries)
	return live
}

func TestMoveRemovesOnlyWhatTheUserWrote(t *testing.T) {
	kind := kindtest.Core(t, "Pod")
	const written = `{apiVersion: v1, kind: Pod, metadata: {name: it, namespace: ns, uid: "1", labels: {empty: ""}}, spec: {
  automountServiceAccountToken: true, enableServiceLinks: false, hostNetwork: true, shareProcessNamespace: false,
  securityContext: {runAsUser: 0, runAsNonRoot: false, supplementalGroups: [2, 1]}, tolerations: [{key: a, operator: Equal}]}}`
	live := schematest.Object(t, written)
	ledger := Document(kind, live).LedgerAtApply()
	ledger[0]["manager"] = ownership.OldProviders
	kinds.ManagedFields.Set(live, ledger.Entries())
	old := Policy{Manager: ownership.OldProviders, Ownership: Create}
	manifest, baseline := Moved(kind, live, old)

	const declared = `{apiVersion: v1, kind: Pod, metadata: {name: it, namespace: ns}, spec: {securityContext: {supplementalGroups: [1, 2]}, tolerations: [{key: a}]}}`
	config := Config{Policy: Policy{Manager: DefaultManager, Ownership: Create}, Manifest: schematest.Object(t, declared)}
	change, err := NewChange(kind, config, &Prior{Policy: old, Manifest: manifest, Seen: live, Baseline: baseline})
	if err != nil {
		t.Fatal(err)
	}
	draft, err := change.Draft(live, Approach{})
	left := morph.Merge(change.Document(live).Pruned(draft.Ledger, change.Roles(), change.Document(draft.Body)), draft.Body, kind.Schema)
	want := schematest.Object(t, `{automountServiceAccountToken: true, shareProcessNamespace: false,
  securityContext: {runAsNonRoot: false, supplementalGroups: [2, 1]}, tolerations: [{key: a, operator: Equal}]}`)
	if err != nil || !tree.Equal(left["spec"], want) || tree.At("metadata", "labels").Get(left) != nil || draft.Ledger.Has(ownership.Inherited) {
		t.Errorf("%v: the move leaves %v under %v", err, left, draft.Ledger)
	}
}

func TestNullThatStateHasUnsentStaysUnsent(t *testing.T) {
	for name, c := range map[string]struct {
		prior *Prior
		want  string
	}{
		"a create":         {nil, `{a: "", b: ""}`},
		"an older release": {&Prior{Manifest: configMap(t, `{a: null}`)}, `{b: ""}`},
		"sent before":      {&Prior{Manifest: configMap(t, `{a: null, b: null}`), Baseline: Baseline{Nulls: []string{"data.a"}}}, `{a: ""}`},
		"a value before":   {&Prior{Manifest: configMap(t, `{a: x, b: null}`)}, `{a: ""}`},
		"a failed apply":   {&Prior{Manifest: configMap(t, `{a: null, b: null}`), Unwritten: true}, `{a: "", b: ""}`},
	} {
		change, err := NewChange(kindtest.Core(t, "ConfigMap"), Config{Manifest: configMap(t, `{a: null, b: null}`)}, c.prior)
		if got := change.Whole(nil)["data"]; err != nil || !tree.Equal(got, schematest.Object(t, c.want)) {
			t.Errorf("%s: got %v and %v, want %s", name, got, err, c.want)
		}
	}
}

func TestDraft(t *testing.T) {
	kind := kindtest.Core(t, "ConfigMap")
	for name, c := range map[string]struct {
		// before is empty for an adoption.
		before, after, live, holders string
		computed                     []string
		// sent is the data of the body, and disowned the keys that stay although it lacks them.
		sent, disowned string
	}{
		"a change is sent whole":                 {before: `{a: x, b: x}`, after: `{a: z, b: x}`, live: `{a: x, b: x}`, holders: "Terraform=a,b", sent: `{a: z, b: x}`},
		"a dropped key is left out":              {before: `{a: x, b: x}`, after: `{a: x}`, live: `{a: x, b: x}`, holders: "Terraform=a,b", sent: `{a: x}`},
		"an edit since the plan is not undone":   {before: `{a: x, b: x}`, after: `{a: z, b: x}`, live: `{a: x, b: e}`, holders: "Terraform=a kubectl-edit=b", sent: `{a: z}`},
		"nor is a removal":                       {before: `{a: x, b: x}`, after: `{a: z, b: x}`, live: `{a: x}`, holders: "Terraform=a", sent: `{a: z}`},
		"what a controller holds is not claimed": {before: `{a: x, b: x}`, after: `{a: z, b: x}`, live: `{a: x, b: x}`, holders: "Terraform=a operator=b", sent: `{a: z}`},
		"a computed field is sent as it is live": {
			before: `{a: x, b: x}`, after: `{a: z, b: x}`, live: `{a: x, b: e}`, holders: "Terraform=a,b", computed: []string{"data.b"}, sent: `{a: z, b: e}`,
		},
		"a scalar that leaves for computed_fields stays": {
			before: `{a: x, b: x}`, after: `{a: x}`, live: `{a: x, b: x}`, holders: "Terraform=a,b", computed: []string{"data.b"}, sent: `{a: x}`, disowned: ".data.b",
		},
		"an adoption keeps what an earlier state wrote": {after: `{a: z}`, live: `{a: x, b: x}`, holders: "Terraform=a,b", sent: `{a: z}`, disowned: ".data.b"},
	} {
		t.Run(name, func(t *testing.T) {
			policy := Policy{Manager: DefaultManager, Ownership: Adopt, ComputedFields: schematest.Paths(c.computed...)}
			var prior *Prior
			if c.before != "" {
				prior = &Prior{Policy: policy, Manifest: configMap(t, c.before), Seen: configMap(t, c.before)}
			}
			change, err := NewChange(kind, Config{Policy: policy, Manifest: configMap(t, c.after)}, prior)
			if err != nil {
				t.Fatal(err)
			}
			draft, err := change.Draft(heldBy(configMap(t, c.live), strings.Fields(c.holders)...), Approach{})
			var disowned string
			for _, field := range ownership.Members(draft.Transfer.Disowned) {
				disowned += field.String()
			}
			if err != nil || !tree.Equal(draft.Body["data"], schematest.Object(t, c.sent)) || disowned != c.disowned {
				t.Errorf("sends %v and disowns %q, %v", draft.Body["data"], disowned, err)
			}
		})
	}
}

func TestAnUndisturbedUpdateSendsItsManifestAndThenRests(t *testing.T) {
	kind := kindtest.Core(t, "Pod")
	policy := Policy{Manager: DefaultManager, Ownership: Create}
	proptest.Check(t, 300, func(t *rapid.T) {
		before, after := kindtest.Pod().Draw(t, "before"), kindtest.Pod().Draw(t, "after")
		changeFrom := func(manifest tree.Object) *Change {
			change, err := NewChange(kind, Config{Policy: policy, Manifest: after}, &Prior{Policy: policy, Manifest: manifest, Seen: kind.Content(manifest, false)})
			if err != nil {
				t.Fatal(err)
			}
			return change
		}
		draft, err := changeFrom(before).Draft(before, Approach{})
		if err != nil || !tree.Equal(draft.Body, after) {
			t.Fatalf("sends %v, %v", draft.Body, err)
		}
		if differs := !tree.Equal(before, after); changeFrom(before).Writes() != differs || (Fingerprint(before) != Fingerprint(after)) != differs {
			t.Fatalf("the manifests differ: %t, but the change or their fingerprints say otherwise", differs)
		}
		if drifted := Observe(kind, Prior{Policy: policy, Manifest: after}, draft.Body).Drift(); len(drifted) > 0 || changeFrom(after).Writes() {
			t.Fatalf("there is more to do: %v", drifted)
		}
	})
}

func TestBaselineHoldsNoValue(t *testing.T) {
	kind := kindtest.Core(t, "Pod")
	proptest.Check(t, 200, func(t *rapid.T) {
		manifest, live := kindtest.Pod().Draw(t, "manifest"), kindtest.Pod().Draw(t, "live")
		change, err := NewChange(kind, Config{Manifest: manifest}, nil)
		if err != nil {
			t.Fatal(err)
		}
		// Whatever the server made of a write is accepted, and is no drift.
		accepted := change.BaselineAfter(change.Whole(nil), live)
		if drifted := Observe(kind, Prior{Manifest: manifest, Baseline: accepted}, live).Drift(); len(drifted) > 0 {
			t.Fatalf("the answer counts as drift: %v", drifted)
		}
		observation := Observe(kind, Prior{Manifest: manifest}, live)
		overwritten, err := observation.Baseline(observation.Drift())
		if stored := fmt.Sprint(accepted, overwritten); err != nil || strings.Contains(stored, kindtest.Planted) {
			t.Fatalf("stores %s, %v", stored, err)
		}
	})
}
