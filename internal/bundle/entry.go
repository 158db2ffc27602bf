package bundle

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/spelling"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/payload/stream"
)

// An entry of the objects attribute is the JSON text of one manifest. Both CLIs
// print a change of such a text field by field, and leave the unchanged ones out.

const (
	// maskPrefix begins each text that stands for a hidden value. A mask shows a change by a counter,
	// because a hash would let someone test guesses at the value.
	maskPrefix = "(sensitive value"
	driftMask  = maskPrefix + ", changed outside Terraform)"
	// noteKey holds what an apply has yet to do, so that a plan is not empty and says why.
	noteKey = "(pending)"
)

func mask(revision int) string { return fmt.Sprintf("%s #%d)", maskPrefix, revision+1) }

// A masker knows which values of one object may not be shown.
type masker struct {
	all       bool
	fields    tree.Paths
	spellings []string
}

// spellingsOf returns the texts that give away one of a bundle's sensitive values.
func spellingsOf(r *Resource) []string {
	var spellings []string
	for _, secret := range r.SensitiveValues {
		if secret != "" {
			spellings = append(spellings, slices.Concat(spelling.Of(secret), spelling.Lines(secret))...)
		}
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

func newMasker(r *Resource, spellings []string, ref kinds.Ref, policy intent.Policy) masker {
	// A kind's own sensitive fields are always masked: a bundle has no attribute to read them from.
	fields := kinds.For(ref.GroupKind()).Sensitive
	if fields = slices.Concat(fields, policy.SensitiveFields); len(fields) > 0 {
		// kubectl's annotation repeats the whole manifest.
		fields = append(fields, kinds.LastApplied)
	}
	return masker{all: r.HideValues, fields: fields, spellings: spellings}
}

// places returns the places in a manifest that are masked. Each is a scalar, or a map that has a secret among its keys.
func (m masker) places(manifest tree.Object) tree.Paths {
	if !m.all && len(m.fields) == 0 && len(m.spellings) == 0 {
		return nil
	}
	return slices.DeleteFunc(tree.Find(manifest, m.isUnit), func(path tree.Path) bool {
		text, isScalar := tree.ScalarText(path.Get(manifest))
		return len(path) == 0 || isScalar && !m.reveals(text) && !m.fields.Cover(path) && (!m.all || kinds.Naming.Contain(path))
	})
}

func (m masker) isUnit(v any) bool {
	object, _ := v.(tree.Object)
	isManifest := object["apiVersion"] != nil && object["metadata"] != nil
	return tree.IsScalar(v) || !isManifest && len(m.spellings) > 0 && slices.ContainsFunc(tree.Keys(object), m.reveals)
}

func (m masker) reveals(text string) bool {
	if len(m.spellings) == 0 {
		return false
	}
	decoded, _ := base64.StdEncoding.DecodeString(text)
	return slices.ContainsFunc(m.spellings, func(secret string) bool {
		return strings.Contains(text, secret) || bytes.Contains(decoded, []byte(secret))
	})
}

// revise returns the counters of the masks, each raised by one if its value differs from that in
// before. before is nil for a new object.
func (m masker) revise(revisions map[string]int, before, after tree.Object) map[string]int {
	var revised map[string]int
	for _, place := range m.places(after) {
		revision := revisions[place.String()]
		if old := place.Get(before); old != nil && !tree.Equal(old, place.Get(after)) {
			revision++
		}
		if revision > 0 {
			if revised == nil {
				revised = map[string]int{}
			}
			revised[place.String()] = revision
		}
	}
	return revised
}

// shown returns a manifest with its masks, and with the edits that say how the live object differs from it.
func (m masker) shown(manifest tree.Object, revisions map[string]int, drift []tree.Edit) tree.Object {
	places := m.places(manifest)
	if len(places) == 0 && len(drift) == 0 {
		return manifest
	}
	var edits []tree.Edit
	for _, place := range places {
		edits = append(edits, tree.Edit{Path: place, Value: mask(revisions[place.String()])})
	}
	masked := tree.Edited(manifest, edits)
	edits = nil
	for _, edit := range drift {
		edits = append(edits, m.maskDrift(edit, manifest, places))
	}
	return tree.Edited(masked, edits)
}

// maskDrift hides a live value at a masked place, and one that holds a secret wherever that has moved to.
func (m masker) maskDrift(edit tree.Edit, manifest tree.Object, masked tree.Paths) tree.Edit {
	if at := slices.IndexFunc(masked, func(place tree.Path) bool { return len(place) < len(edit.Path) && place.Covers(edit.Path) }); at >= 0 {
		return tree.Edit{Path: masked[at], Value: driftMask}
	}
	if edit.Value == nil {
		return edit
	}
	isSecret := func(v any) bool {
		return slices.ContainsFunc(masked, func(place tree.Path) bool { return tree.Equal(v, place.Get(manifest)) })
	}
	hidesAll := m.all || masked.Overlap(edit.Path) || m.fields.Overlap(edit.Path)
	boxed := tree.Object{"": morph.CutDeep(tree.Copy(edit.Value), len(edit.Path))}
	for _, path := range tree.Find(boxed[""], m.isUnit) {
		place := tree.At("").Child(path...)
		if text, isScalar := tree.ScalarText(place.Get(boxed)); hidesAll || !isScalar || m.reveals(text) || isSecret(place.Get(boxed)) {
			place.Set(boxed, driftMask)
		}
	}
	return tree.Edit{Path: edit.Path, Value: boxed[""]}
}

// conceal keeps an object's masked values out of what is said about it.
func (m masker) conceal(ctx context.Context, manifest tree.Object) {
	// Under hide_values, shorter values are not hidden in messages, where they mostly occur as ordinary
	// words.
	const shortestConcealed = 8
	if m.all {
		report.ConcealEchoes(ctx)
	}
	for _, place := range m.places(manifest) {
		if text, _ := tree.ScalarText(place.Get(manifest)); !m.all || len(text) >= shortestConcealed {
			report.Conceal(ctx, place.Get(manifest))
		}
	}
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
	manifest := decodeEntry(entry)
	for _, path := range tree.Find(manifest, func(v any) bool { text, _ := v.(string); return strings.HasPrefix(text, maskPrefix) }) {
		path.Set(manifest, morph.Placeholder)
	}
	return manifest
}
