package provider

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/bundle"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

func TestStoredBundlesOpenWhole(t *testing.T) {
	forEachStoredInstance(t, "testdata/bundle-states/*.json", func(t *testing.T, stored storedInstance) {
		upgraded := must(bundleResource{}.upgrade(&tfprotov6.RawState{JSON: stored.Attributes}, stored.Version))
		opened := must(decodeBundle(upgraded, stored.Private))

		want := must(stream.ReadObject(string(stored.Attributes)))
		want["manifests"] = tree.At("manifests", "value").Get(want)
		if got, want := tree.WithoutNulls(opened.plain), tree.WithoutNulls(want); !tree.Equal(got, want) {
			t.Errorf("-stored +opened:\n%s", cmp.Diff(want, got))
		}
		if memory := opened.resource.Memory; string(memory.Encode()) != string(stored.Private) || len(memory.Inventory) != len(opened.resource.Objects) {
			t.Errorf("private state %s opens as %s", stored.Private, memory.Encode())
		}
	})
}

func TestNewerBundleStateIsRefused(t *testing.T) {
	if _, err := (bundleResource{}).upgrade(&tfprotov6.RawState{JSON: []byte("{}")}, bundleStateVersion+1); err == nil {
		t.Error("a newer schema version was opened")
	}
	if _, err := bundle.DecodeMemory([]byte(`{"format": 2}`)); err == nil {
		t.Error("newer private state was opened")
	}
}
