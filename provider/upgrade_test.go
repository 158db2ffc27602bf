package provider

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/lifecycle"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/payload/stream"
	"terraform-provider-kubernetes/provider/tf"
)

// A storedInstance is a resource in a state file that a release wrote.
type storedInstance struct {
	Version    int64           `json:"schema_version"`
	Attributes json.RawMessage `json:"attributes"`
	Private    []byte          `json:"private"`
	Identity   json.RawMessage `json:"identity"`
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func storedInstances(t *testing.T, file string) map[string]storedInstance {
	t.Helper()
	var state struct {
		Resources []struct {
			Name      string           `json:"name"`
			Instances []storedInstance `json:"instances"`
		} `json:"resources"`
	}
	if err := json.Unmarshal(must(os.ReadFile(file)), &state); err != nil || len(state.Resources) == 0 {
		t.Fatalf("%s holds no resources: %v", file, err)
	}
	instances := map[string]storedInstance{}
	for _, resource := range state.Resources {
		instances[resource.Name] = resource.Instances[0]
	}
	return instances
}

func forEachStoredInstance(t *testing.T, pattern string, test func(*testing.T, storedInstance)) {
	t.Helper()
	files := must(filepath.Glob(pattern))
	if len(files) == 0 {
		t.Fatalf("no fixture matches %s", pattern)
	}
	for _, file := range files {
		for name, stored := range storedInstances(t, file) {
			t.Run(filepath.Base(file)+"/"+name, func(t *testing.T) { test(t, stored) })
		}
	}
}

func (stored storedInstance) open(t *testing.T) manifest {
	t.Helper()
	resp := must(newServer("test").UpgradeResourceState(t.Context(), &tfprotov6.UpgradeResourceStateRequest{
		TypeName: manifestType, Version: stored.Version, RawState: &tfprotov6.RawState{JSON: stored.Attributes},
	}))
	for _, diagnostic := range resp.Diagnostics {
		t.Fatal(diagnostic.Detail)
	}
	return must(decodeManifest(resp.UpgradedState, stored.Private))
}

// values returns stored attributes without their nulls and the types that dynamic ones carry.
func (stored storedInstance) Values(t *testing.T) tree.Object {
	t.Helper()
	var values tree.Object
	if err := json.Unmarshal(stored.Attributes, &values); err != nil {
		t.Fatal(err)
	}
	for name, value := range values {
		if manifestSchema.ValueType.AttributeTypes[name].Is(tf.Dynamic) {
			values[name] = tree.At("value").Get(value)
		}
	}
	return tree.WithoutNulls(values)
}

func TestStoredStatesOpenWhole(t *testing.T) {
	forEachStoredInstance(t, "testdata/states/*.json", func(t *testing.T, stored storedInstance) {
		opened, want := stored.open(t), stored.Values(t)
		got := tree.WithoutNulls(opened.Plain)
		// An upgrade may move values between the two outputs, and takes the free text out of object.
		object, _ := want["object"].(tree.Object)
		if want["object_fields"] == nil {
			kinds.FreeText(opened.resource.Ref().GroupKind(), object).Delete(object)
		}
		for _, values := range []tree.Object{got, want} {
			values["object"] = tree.WithoutNulls(morph.Join(values["object"], values["sensitive_object"]))
			delete(values, "sensitive_object")
		}
		if !tree.Equal(got, want) {
			t.Errorf("-stored +opened:\n%s", cmp.Diff(want, got))
		}
		checkIdentity(t, stored, opened.resource.Ref())
	})
}

func TestPrivateStateOpensInTheCurrentFormatWithAllItsFields(t *testing.T) {
	const current, firstNotInherited = 5, 3
	for file, format := range map[string]int64{
		"0.1.0.json": 1, "private-format-2.json": 2, "private-format-3.json": 3, "schema-3.json": 4, "private-format-5.json": current,
	} {
		for name, stored := range storedInstances(t, "testdata/states/"+file) {
			t.Run(file+"/"+name, func(t *testing.T) {
				want := must(stream.ReadObject(string(stored.Private)))
				if !tree.Equal(want["format"], format) {
					t.Fatalf("%s is not in the format %d", stored.Private, format)
				}
				if want["format"] = int64(current); format < firstNotInherited {
					want["inherited"] = true
				}
				if got := stored.open(t).resource.Memory.Encode(); !tree.Equal(must(stream.ReadObject(string(got))), want) {
					t.Errorf("%s opens as %s", stored.Private, got)
				}
			})
		}
	}
}

func checkIdentity(t *testing.T, stored storedInstance, want kinds.Ref) {
	t.Helper()
	resp := must(newServer("test").UpgradeResourceIdentity(t.Context(), &tfprotov6.UpgradeResourceIdentityRequest{
		RawIdentity: &tfprotov6.RawState{JSON: stored.Identity},
	}))
	if got, err := refOf(resp.UpgradedIdentity); got != want {
		t.Errorf("the identity opens as %v, %v; want %v", got, err, want)
	}
}

func TestStoredFingerprintsStillMatch(t *testing.T) {
	state := storedInstances(t, "testdata/states/0.1.0.json")["respelt"].open(t).resource
	kind := morph.Kind{Schema: schematest.Schema(t, "v1", "PodTemplate"), Rules: kinds.For(state.Ref().GroupKind()), Namespaced: true}
	declared, _ := kind.Fit(state.Manifest.(tree.Object))
	differences := drift.Compare(declared, state.Outputs.Object.(tree.Object), kind.Schema)
	if got := (drift.Record{}).With(differences...); len(got) == 0 || !cmp.Equal(got, state.Memory.Accepted) {
		t.Errorf("the differences %v give %v, but %v is stored", differences, got, state.Memory.Accepted)
	}
}

func TestInheritedSecretIsMovedOutOfSight(t *testing.T) {
	state := storedInstances(t, "testdata/states/hashicorp-3.1.0.json")["secret"].open(t).resource
	if tree.At("data").Get(state.Outputs.Object) != nil || tree.Text(state.Outputs.SensitiveObject, "data", "user") == "" {
		t.Errorf("object is %v", state.Outputs.Object)
	}
}

func TestNewerStateIsRefused(t *testing.T) {
	if _, err := (manifestResource{}).upgrade(&tfprotov6.RawState{JSON: []byte("{}")}, stateVersion+1); err == nil {
		t.Error("a newer schema version was opened")
	}
	if _, err := lifecycle.DecodeMemory([]byte(`{"format": 6}`)); err == nil {
		t.Error("newer private state was opened")
	}
}
