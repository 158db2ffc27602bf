package mask

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

const (
	// prefix begins each text that stands for a hidden value. A mask shows a change by a counter,
	// because a hash would let someone test guesses at the value.
	prefix    = "(sensitive value"
	driftMask = prefix + ", changed outside Terraform)"
)

func numbered(revision int) string { return prefix + " #" + strconv.Itoa(revision+1) + ")" }

// Revise returns the counters of the masks, by path, each raised by one if its value differs from that in
// before. before is nil for a new object.
func (m Masker) Revise(revisions map[string]int, before, after tree.Object) map[string]int {
	if len(revisions) == 0 && tree.Equal(before, after) {
		return nil
	}
	var revised map[string]int
	for _, place := range m.masks(after) {
		revision := revisionAt(revisions, place)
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

// revisionAt spares most objects the writing of their paths.
func revisionAt(revisions map[string]int, place tree.Path) int {
	if len(revisions) == 0 {
		return 0
	}
	return revisions[place.String()]
}

// Shown returns a manifest with its masks, and with the edits that say how the live object differs from it.
func (m Masker) Shown(manifest tree.Object, revisions map[string]int, drift []tree.Edit) tree.Object {
	places, shown, copied := m.masks(manifest), maps.Clone(manifest), map[tree.Step]bool{}
	for _, place := range places {
		// A mask in a CRD's annotations is no reason to copy its schemas.
		if field := place[:1]; !copied[place[0]] {
			field.Set(shown, tree.Copy(field.Get(manifest)))
			copied[place[0]] = true
		}
		place.Set(shown, numbered(revisionAt(revisions, place)))
	}
	if len(drift) == 0 {
		return shown
	}
	edits, hidesAll := make([]tree.Edit, len(drift)), m.EverMasked(manifest)
	for i, edit := range drift {
		edits[i] = m.maskDrift(edit, places, hidesAll)
	}
	return m.withoutLiveText(tree.Edited(shown, edits), shown)
}

// withoutLiveText masks the free text that drift has brought into an entry. It is nobody's own text, and
// after a killed apply it is that of a configuration which state has never seen.
func (m Masker) withoutLiveText(drifted, declared tree.Object) tree.Object {
	if m.given != nil {
		for _, scalar := range freeScalars(drifted) {
			if v := scalar.Get(drifted); !isMask(v) && !tree.Equal(v, scalar.Get(declared)) {
				scalar.Set(drifted, driftMask)
			}
		}
	}
	return drifted
}

// maskDrift hides all live values if told to, and otherwise those that would be masked if they were declared.
func (m Masker) maskDrift(edit tree.Edit, masked tree.Paths, hidesAll bool) tree.Edit {
	isAround := func(place tree.Path) bool { return len(place) < len(edit.Path) && place.Covers(edit.Path) }
	if at := slices.IndexFunc(masked, isAround); at >= 0 {
		return tree.Edit{Path: masked[at], Value: driftMask}
	}
	if edit.Value == nil {
		return edit
	}
	hidesAll = hidesAll || m.all || m.fields.Overlap(edit.Path)
	boxed := tree.Object{"": morph.CutDeep(tree.Copy(edit.Value), len(edit.Path))}
	isHidden := func(_ tree.Path, text string) bool { return hidesAll || m.reveals(text) }
	for _, place := range m.find(boxed[""], tree.At(""), isHidden) {
		place.Set(boxed, driftMask)
	}
	return tree.Edit{Path: edit.Path, Value: boxed[""]}
}

// Unmasked turns each mask of a shown manifest into the placeholder for a value that only the cluster holds.
// It changes its argument, and returns it.
func Unmasked(shown tree.Object) tree.Object {
	for _, path := range tree.Find(shown, isMask) {
		path.Set(shown, morph.Placeholder)
	}
	return shown
}

func isMask(v any) bool {
	text, _ := v.(string)
	return strings.HasPrefix(text, prefix)
}

func isPlaceholder(v any) bool { return v == morph.Placeholder }

// lacksSecret reports whether a manifest has a placeholder outside its free text.
func lacksSecret(manifest tree.Object) bool {
	if !holdsPlaceholder(manifest) {
		return false
	}
	freeText := freeScalars(manifest).Set()
	return slices.ContainsFunc(morph.Placeholders(manifest), func(place tree.Path) bool { return !freeText.Cover(place) })
}

// holdsPlaceholder is called for every object in every refresh, so it builds no paths.
func holdsPlaceholder(v any) bool {
	switch v := v.(type) {
	case tree.Object:
		for _, child := range v {
			if holdsPlaceholder(child) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(v, holdsPlaceholder)
	}
	return isPlaceholder(v)
}
