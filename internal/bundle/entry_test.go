package bundle

import (
	"testing"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

func object(t *testing.T, text string) tree.Object {
	t.Helper()
	manifest, err := stream.ReadObject(text)
	if err != nil {
		t.Fatal(err)
	}
	return manifest
}

func TestANoteLeavesAnEntryAsItWas(t *testing.T) {
	entry := entryOf(object(t, `{spec: {a: [1, 0.5, "<é>"], b: {}}}`), "")
	if again := withNote(withNote(entry, "a note"), ""); again != entry {
		t.Errorf("a note turns %s into %s", entry, again)
	}
}
