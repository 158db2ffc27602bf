package view

import (
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/outline"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// Upgraded returns the entries of a state from before free text was masked, as a refresh would write them.
// Otherwise the first plan would print that text as a change. An upgrade gets no private state, so the
// contents lack the chart's objects.
func Upgraded(stored Side, outlines *bool) map[string]string {
	b := New(Side{Contents: &contents.Contents{}}, stored, outlines)
	entries := make(map[string]string, len(stored.Objects))
	for key, entry := range stored.Objects {
		shown, _ := stream.ReadObject(entry)
		note, kept := tree.Text(shown, noteKey), shown[keptKey]
		tree.Paths{tree.At(noteKey), tree.At(keptKey)}.Delete(shown)
		var options mask.Options
		// An entry with a note may be left from other values than those in state.
		if stored.Chart != nil && stored.Kustomization == nil && stored.Contents.Faults == nil && stored.Contents.Items[key] == nil && note == "" {
			options.Rendered = shown
		}
		if stored.SensitiveValues == nil {
			shown = b.secrets.Masker(options).Shown(shown, nil, nil)
		}
		if contents.IsSet(b.isOutlined) {
			shown = outline.Of(shown)
		}
		if kept != nil {
			shown[keptKey] = kept
		}
		entries[key] = EntryOf(shown, note)
	}
	return entries
}
