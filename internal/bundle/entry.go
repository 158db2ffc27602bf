package bundle

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-kubernetes/internal/bundle/outline"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// An entry of the objects attribute is the JSON text of one manifest. Both CLIs
// print a change of such a text field by field, and leave the unchanged ones out.

const (
	// noteKey holds what an apply has yet to do, so that a plan is not empty and says why.
	noteKey = "(pending)"
	// keptKey says why an object will outlive its entry, where neither its manifest nor an argument shows that.
	keptKey = "(kept)"
)

// maskSource returns what a configuration or a state, with its contents, tells of the bundle's secrets.
func maskSource(r *Resource, c *contents) mask.Source {
	if r == nil {
		return mask.Source{}
	}
	source := mask.Source{Listed: r.SensitiveValues, Texts: map[string][]tree.Object{}}
	for _, it := range c.items {
		source.Texts[it.text] = append(source.Texts[it.text], it.manifest)
	}
	return source
}

// mask gives a member its masker. Its settings must have been worked out.
func (m *member) mask(secrets *mask.Secrets, config *Resource) {
	options := mask.Options{Ref: m.ref(), All: config.HideValues, WasMasked: m.stored != nil && m.stored.record.Masked}
	if m.item == nil {
		options.Fields = m.Held.Settings.Policy.SensitiveFields
	} else {
		options.Text, options.Fields = m.item.text, slices.Concat(m.Settings.Policy.SensitiveFields, m.item.marks.Masked())
	}
	m.masker = secrets.Masker(options)
	m.Conceal = func(ctx context.Context, live tree.Object) { m.masker.ConcealLive(ctx, live, m.manifests()...) }
}

// shown returns a manifest as its entry has it, with the edits that say how the live object differs.
// Masks come first, so that no digest is of a secret.
func (m *member) shown(manifest tree.Object, revisions map[string]int, drift []tree.Edit) tree.Object {
	masked := m.masker.Shown(manifest, revisions, drift)
	if m.isOutlined {
		masked = outline.Of(masked)
	}
	if m.item != nil && m.item.inCRDs && m.Settings.Keeps() {
		masked = maps.Clone(masked)
		masked[keptKey] = "it is from the chart's crds/ folder"
	}
	return masked
}

// entryOf returns the JSON text of a masked manifest, with the note unless that is empty.
func entryOf(shown tree.Object, note string) string {
	if note != "" {
		shown = maps.Clone(shown)
		shown[noteKey] = note
	}
	text, _ := stream.EncodeJSON(shown) // It fails only for an unknown value, and those are never shown.
	return text
}

func decodeEntry(entry string) tree.Object {
	shown, _ := stream.ReadObject(entry)
	delete(shown, noteKey)
	return shown
}

// withNote returns an entry with another note.
func withNote(entry, note string) string { return entryOf(decodeEntry(entry), note) }

// unmasked returns the manifest behind an entry, with the placeholder for each value that only the cluster holds.
func unmasked(entry string) tree.Object {
	shown := decodeEntry(entry)
	delete(shown, keptKey)
	return outline.Expanded(mask.Unmasked(shown))
}
