// Package suggest finds the name that a person probably meant.
package suggest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Nearest returns the candidates that are close to name, the closest first.
// Case and underscores do not count, so image_pull_policy finds imagePullPolicy.
func Nearest(name string, candidates []string) []string {
	distance := func(candidate string) int {
		return levenshtein.Distance(fold(name), fold(candidate), nil)
	}
	limit := max(2, len(name)/3)
	near := slices.DeleteFunc(slices.Clone(candidates), func(c string) bool { return distance(c) > limit })
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distance(a)-distance(b), cmp.Compare(a, b)) })
	return slices.Compact(near)
}

func fold(name string) string {
	return strings.ToLower(strings.ReplaceAll(name, "_", ""))
}

// IsSlip reports whether a and b differ by no more than a slip of the finger.
// It suits long names that share most of their text, such as API groups.
func IsSlip(a, b string) bool {
	return levenshtein.Distance(fold(a), fold(b), nil) <= 2
}

// IsTypo reports whether written can hardly be anything but name, misspelled. It is strict enough for when
// not all names are known: maxReplicas is no typo of minReplicas, nor hostIPC of hostPID.
func IsTypo(written, name string) bool {
	a, b := fold(written), fold(name)
	const short, long = 3, 8
	if a == b || a == b+"s" {
		return true
	}
	switch levenshtein.Distance(a, b, nil) {
	case 1:
		return len(b) > short
	case 2:
		isShuffled := slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
		return isShuffled || len(b) >= long && a[:2] == b[:2]
	}
	return false
}
