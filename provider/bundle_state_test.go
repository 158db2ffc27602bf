package provider

import (
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

func TestStoredBundlesOpenWhole(t *testing.T) {
	forEachStoredInstance(t, "testdata/bundle-states/*.json", func(t *testing.T, stored storedInstance) {
		upgraded := must(bundleResource{}.upgrade(&tfprotov6.RawState{JSON: stored.Attributes}, stored.Version))
		opened := must(decodeBundle(upgraded, stored.Private))

		want := must(stream.ReadObject(string(stored.Attributes)))
		// State holds a dynamic value beside its type.
		for _, path := range []tree.Path{tree.At("manifests"), tree.At("live"), tree.At("chart", "values")} {
			if typed := path.Get(want); typed != nil {
				path.Set(want, tree.At("value").Get(typed))
			}
		}
		if got, want := tree.WithoutNulls(opened.plain), tree.WithoutNulls(want); !tree.Equal(got, want) {
			t.Errorf("-stored +opened:\n%s", cmp.Diff(want, got))
		}
		memory := opened.resource.Memory
		if got, want := must(stream.ReadObject(string(memory.Encode()))), inCurrentFormat(stored.Private); !tree.Equal(got, want) {
			t.Errorf("-stored +opened private state:\n%s", cmp.Diff(want, got))
		}
		if len(memory.Inventory) != len(opened.resource.Objects) {
			t.Errorf("the inventory has %d of %d objects", len(memory.Inventory), len(opened.resource.Objects))
		}
	})
}

// inCurrentFormat migrates a bundle's private state as plain JSON, so that it can lose no field.
func inCurrentFormat(private []byte) tree.Object {
	memory := must(stream.ReadObject(string(private)))
	isFormat1 := tree.Equal(memory["format"], int64(1))
	if memory["format"] = int64(3); !isFormat1 {
		return memory
	}
	phases := map[string]string{"": "definitions", "1": "accounts", "2": "configuration", "3": "workloads", "4": "interceptors", "5": "own-kinds"}
	for _, entry := range memory["inventory"].(tree.Object) {
		record := entry.(tree.Object)
		number, _ := tree.ScalarText(record["phase"])
		baseline, _ := record["baseline"].(tree.Object)
		record["phase"] = phases[number]
		maps.Copy(record, baseline)
		delete(record, "baseline")
	}
	return memory
}

func TestNewerBundleStateIsRefused(t *testing.T) {
	if _, err := (bundleResource{}).upgrade(&tfprotov6.RawState{JSON: []byte("{}")}, bundleStateVersion+1); err == nil {
		t.Error("a newer schema version was opened")
	}
	if _, err := state.DecodeMemory([]byte(`{"format": 4}`)); err == nil {
		t.Error("newer private state was opened")
	}
}
