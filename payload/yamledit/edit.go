// Package yamledit changes values in YAML or JSON text, and leaves the rest of
// the text as its author wrote it.
package yamledit

import (
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// Apply returns the text of one object with the edits made: it reads back as
// [tree.Edited] of what it read as before.
//
// In YAML only the lines concerned change, so that Terraform's diff of the text
// shows the drift and nothing else. JSON is written anew, since Terraform
// compares it by structure.
func Apply(text string, edits []tree.Edit) (string, error) {
	found, err := stream.Locate(text)
	if err != nil {
		return "", err
	}
	have := found.Object
	want := tree.Edited(have, edits)
	if tree.Equal(have, want) {
		return text, nil
	}
	if tree.HasUnknown(want) {
		return "", stream.ErrUnknown
	}
	if found.IsJSON {
		return stream.EncodeJSON(want)
	}
	// Block style suits the eye, but can swallow an indented comment or a blank
	// line that follows it. Flow style cannot.
	for _, flowOnly := range []bool{false, true} {
		change := revision{have: have, want: want, removed: removals(edits), flowOnly: flowOnly}
		if edited := text[:found.Offset] + change.apply(found.Text) + text[found.Offset+len(found.Text):]; readsAs(edited, want) {
			return edited, nil
		}
	}
	return stream.EncodeYAML(want)
}

func removals(edits []tree.Edit) *tree.PathSet {
	removed := &tree.PathSet{}
	for _, edit := range edits {
		if edit.Value == nil {
			removed.Add(edit.Path)
		}
	}
	return removed
}

func readsAs(text string, want tree.Object) bool {
	got, err := stream.ReadObject(text)
	return err == nil && tree.Equal(got, want)
}
