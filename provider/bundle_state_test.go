package provider

import (
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/bundle"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/bundle/view"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/payload/stream"
)

func (stored storedInstance) openBundle() bundleRecord {
	upgrader := bundleResource{engine: bundle.New(nil, bundle.Options{Outline: new(true)})}
	return must(decodeBundle(must(upgrader.upgrade(&tfprotov6.RawState{JSON: stored.Attributes}, stored.Version)), stored.Private))
}

// The later fixture of each pair is the earlier one after a refresh, so a plan finds no change to print.
func TestUpgradeHidesFreeTextAsARefreshDoes(t *testing.T) {
	refreshed := storedInstances(t, "testdata/bundle-states/schema-1.json")
	for name, stored := range storedInstances(t, "testdata/bundle-states/schema-0.json") {
		if diff := cmp.Diff(refreshed[name].openBundle().resource.Objects, stored.openBundle().resource.Objects); diff != "" {
			t.Errorf("-refreshed +upgraded:\n%s", diff)
		}
	}
	got, want := storedInstances(t, "testdata/states/schema-2.json")["settings"], storedInstances(t, "testdata/states/schema-3.json")["settings"]
	if diff := cmp.Diff(want.open(t).resource.Outputs, got.open(t).resource.Outputs); diff != "" {
		t.Errorf("-refreshed +upgraded:\n%s", diff)
	}
}

func TestStoredBundlesOpenWithoutTheFreeTextOfTheirManifests(t *testing.T) {
	masks := 0
	forEachStoredInstance(t, "testdata/bundle-states/*.json", func(t *testing.T, stored storedInstance) {
		opened := stored.openBundle().resource
		for key, entry := range opened.Objects {
			manifest := view.Unmasked(entry)
			for _, path := range tree.Find(manifest["data"], tree.IsScalar) {
				if path.Get(manifest["data"]) == morph.Placeholder {
					masks++
				} else if opened.Chart == nil && opened.SensitiveValues == nil {
					t.Errorf("%s shows %s", key, entry)
				}
			}
		}
	})
	if masks == 0 {
		t.Error("no fixture has data")
	}
}

func TestStoredBundlesOpenWhole(t *testing.T) {
	forEachStoredInstance(t, "testdata/bundle-states/*.json", func(t *testing.T, stored storedInstance) {
		opened, want := stored.openBundle(), must(stream.ReadObject(string(stored.Attributes)))
		// An upgrade may mask and shorten an entry, which is only what a plan shows.
		for key := range want["objects"].(tree.Object) {
			if tree.At("objects", key).Set(want, opened.resource.Objects[key]); opened.resource.Objects[key] == "" {
				t.Errorf("%s has lost its entry", key)
			}
		}
		// State holds a dynamic value beside its type.
		for _, path := range []tree.Path{tree.At("manifests"), tree.At("live"), tree.At("chart", "values")} {
			if typed := path.Get(want); typed != nil {
				path.Set(want, tree.At("value").Get(typed))
			}
		}
		if got, want := tree.WithoutNulls(opened.Plain), tree.WithoutNulls(want); !tree.Equal(got, want) {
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
