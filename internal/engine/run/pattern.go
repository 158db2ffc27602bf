package run

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Pattern recognises, during the apply, a manifest that the plan knew in part.
// It passes through private state, and so holds none of the manifest's values but its name.
type Pattern struct {
	// Ref has empty parts where the plan did not know them.
	Ref kinds.Ref `json:"ref"`
	// Unknown has the keys that lead to each value that the plan did not know.
	Unknown [][]string `json:"unknown,omitempty"`
	// Digest is a hash of the known values. It is empty if the whole manifest was unknown.
	Digest string `json:"digest,omitempty"`
}

// PatternOf returns the pattern of a planned manifest, which is nil if it is wholly unknown.
func PatternOf(manifest tree.Object) Pattern {
	if manifest == nil {
		return Pattern{}
	}
	pattern := Pattern{Ref: kinds.RefOf(manifest), Unknown: unknownPlaces(manifest, nil)}
	pattern.Digest = pattern.digest(manifest)
	return pattern
}

// unknownPlaces takes a list as one value, since the items of a set move when they become known.
func unknownPlaces(object tree.Object, above []string) (places [][]string) {
	for _, key := range tree.Keys(object) {
		place := append(slices.Clip(above), key)
		if inner, isObject := object[key].(tree.Object); isObject {
			places = append(places, unknownPlaces(inner, place)...)
		} else if tree.HasUnknown(object[key]) {
			places = append(places, place)
		}
	}
	return places
}

// Matches reports whether a manifest has all that the plan knew, and no more.
func (p Pattern) Matches(manifest tree.Object) bool {
	// Comparing the name first saves computing the digest of most manifests.
	hasName := p.Ref.Name == "" || p.Ref.Name == tree.Text(manifest, "metadata", "name")
	return p.Digest == "" || manifest != nil && hasName && p.digest(manifest) == p.Digest
}

// shape is the same for patterns with the same unknown places.
func (p Pattern) shape() string { return fmt.Sprintf("%q", p.Unknown) }

func (p Pattern) digest(manifest tree.Object) string {
	masked := tree.Copy(manifest)
	for _, keys := range p.Unknown {
		tree.At(keys...).Set(masked, "unknown")
	}
	text, _ := json.Marshal(tree.WithoutNulls(masked)) //nolint:errchkjson // Plain values always encode.
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// A census counts the manifests that match a pattern. It digests each manifest once for all patterns
// with the same unknown places, as the instances of a for_each have.
type census struct {
	manifests []tree.Object
	shapes    map[string]*digests
}

type digests struct {
	// read is how many of the manifests are counted.
	read   int
	counts map[string]int
}

func (c *census) add(manifest tree.Object) { c.manifests = append(c.manifests, manifest) }

func (c *census) count(p Pattern) int {
	if p.Digest == "" {
		return len(c.manifests)
	}
	if c.shapes == nil {
		c.shapes = map[string]*digests{}
	}
	shape := p.shape()
	d := cmp.Or(c.shapes[shape], &digests{counts: map[string]int{}})
	for c.shapes[shape] = d; d.read < len(c.manifests); d.read++ {
		if manifest := c.manifests[d.read]; manifest != nil {
			d.counts[p.digest(manifest)]++
		}
	}
	return d.counts[p.Digest]
}
