// Package outline shortens the entries of a bundle's objects, so that a plan
// fits a review: a CRD's schemas and long texts give way to digests.
package outline

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// longestText is the size in bytes of the longest string that an outline keeps.
const longestText = 4 << 10

var (
	schemas       = tree.MustParsePath("spec.versions[*].schema.openAPIV3Schema")
	shortenedText = regexp.MustCompile(`^\(\d+ bytes, digest [0-9a-f]+\)$`)
)

// Of returns the outline of an entry, which must have its masks already, or a digest could be of a
// secret. The result shares what it does not shorten with shown. An outline is its own outline.
func Of(shown tree.Object) tree.Object {
	shown = OfSchemas(shown)
	for _, place := range tree.Find(shown, isLong) {
		text, _ := place.Get(shown).(string)
		sum := sha256.Sum256([]byte(text))
		shown, _ = with(shown, place, fmt.Sprintf("(%d bytes, %s)", len(text), digestText(sum[:]))).(tree.Object)
	}
	return shown
}

// OfSchemas is [Of], but keeps long strings.
func OfSchemas(shown tree.Object) tree.Object {
	for _, place := range schemasOf(shown) {
		if schema, isObject := place.Get(shown).(tree.Object); isObject && !IsSummary(schema) {
			shown, _ = with(shown, place, summarise(schema)).(tree.Object)
		}
	}
	return shown
}

// Expanded returns an entry with the placeholder in each place that [Of] has shortened. It does not
// change entry, and shares the rest with it.
func Expanded(entry tree.Object) tree.Object {
	summaries := slices.DeleteFunc(schemasOf(entry), func(place tree.Path) bool { return !IsSummary(place.Get(entry)) })
	for _, place := range summaries {
		entry, _ = with(entry, place, morph.Placeholder).(tree.Object)
	}
	for _, place := range tree.Find(entry, isShortened) {
		entry, _ = with(entry, place, morph.Placeholder).(tree.Object)
	}
	return entry
}

func schemasOf(entry tree.Object) tree.Paths {
	if kinds.For(kinds.RefOf(entry).GroupKind()).Defines == nil {
		return nil
	}
	return schemas.Expand(entry)
}

func isLong(v any) bool {
	text, _ := v.(string)
	return len(text) > longestText
}

func isShortened(v any) bool {
	text, _ := v.(string)
	return shortenedText.MatchString(text)
}

// with returns root with v at a place that exists. It copies only what leads there.
func with(root any, place tree.Path, v any) any {
	if len(place) == 0 {
		return v
	}
	child := with(place[:1].Get(root), place[1:], v)
	if key, isKey := place[0].(tree.Key); isKey {
		object, _ := root.(tree.Object)
		object = maps.Clone(object)
		object[string(key)] = child
		return object
	}
	index, _ := place[0].(tree.Index)
	list, _ := root.([]any)
	list = slices.Clone(list)
	list[index] = child
	return list
}
