package view

import (
	"testing"

	"terraform-provider-kubernetes/internal/test/schematest"
)

func TestANoteLeavesAnEntryAsItWas(t *testing.T) {
	entry := EntryOf(schematest.Object(t, `{spec: {a: [1, 0.5, "<é>"], b: {}}}`), "")
	if again := WithNote(WithNote(entry, "a note"), ""); again != entry {
		t.Errorf("a note turns %s into %s", entry, again)
	}
}
