// Package view says what a plan shows of a bundle's objects. It is pure.
//
// An entry of the objects attribute is the JSON text of one manifest. Both CLIs
// print a change of such a text field by field, and leave the unchanged ones out.
package view

import (
	"maps"

	"terraform-provider-kubernetes/internal/bundle/outline"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

const (
	// noteKey holds what an apply has yet to do, so that a plan is not empty and says why.
	noteKey = "(pending)"
	// keptKey says why an object will outlive its entry, where neither its manifest nor an argument shows that.
	keptKey = "(kept)"
)

// EntryOf returns the JSON text of a masked manifest, with the note unless that is empty.
func EntryOf(shown tree.Object, note string) string {
	if note != "" {
		shown = maps.Clone(shown)
		shown[noteKey] = note
	}
	text, _ := stream.EncodeJSON(shown) // It fails only for an unknown value, and those are never shown.
	return text
}

// Decode returns the masked manifest of an entry.
func Decode(entry string) tree.Object {
	shown, _ := stream.ReadObject(entry)
	delete(shown, noteKey)
	return shown
}

// WithNote returns an entry with another note.
func WithNote(entry, note string) string { return EntryOf(Decode(entry), note) }

// Unmasked returns the manifest behind an entry, with the placeholder for each value that only the cluster holds.
func Unmasked(entry string) tree.Object {
	shown := Decode(entry)
	delete(shown, keptKey)
	return outline.Expanded(mask.Unmasked(shown))
}
