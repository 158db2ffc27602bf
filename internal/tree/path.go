package tree

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// A Step is one move into a value: a [Key], an [Index] or [Every].
type Step interface{ step() }

type (
	// Key selects an entry of an object.
	Key string
	// Index selects an item of a list.
	Index int
	// Every selects all items of a list, and is written [*].
	Every struct{}
)

func (Key) step()   {}
func (Index) step() {}
func (Every) step() {}

// A Path leads from the root of a value to a place inside it. A path that
// holds [Every] is a pattern, which [Path.Expand] turns into places.
type Path []Step

// At returns the path through the given object keys.
func At(keys ...string) Path {
	path := make(Path, len(keys))
	for i, key := range keys {
		path[i] = Key(key)
	}
	return path
}

// Child returns p extended by steps. It shares no memory with p.
func (p Path) Child(steps ...Step) Path {
	return slices.Concat(p, steps)
}

// Covers reports whether other is at or under p.
func (p Path) Covers(other Path) bool {
	return len(p) <= len(other) && p.Overlaps(other)
}

// Overlaps reports whether one of the two paths is at or under the other.
func (p Path) Overlaps(other Path) bool {
	for i := range min(len(p), len(other)) {
		if p[i] != other[i] && p[i] != (Every{}) && other[i] != (Every{}) {
			return false
		}
	}
	return true
}

// Pattern returns p with [Every] in place of each index.
func (p Path) Pattern() Path {
	pattern := slices.Clone(p)
	for i, step := range pattern {
		if _, isIndex := step.(Index); isIndex {
			pattern[i] = Every{}
		}
	}
	return pattern
}

// String writes p in the syntax that [ParsePath] reads.
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch step := step.(type) {
		case Index:
			text.WriteString("[" + strconv.Itoa(int(step)) + "]")
		case Every:
			text.WriteString("[*]")
		case Key:
			text.WriteString(step.text(i == 0))
		}
	}
	return text.String()
}

func (k Key) text(first bool) string {
	switch {
	case !hclsyntax.ValidIdentifier(string(k)):
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(string(k))).Bytes()) + "]"
	case first:
		return string(k)
	}
	return "." + string(k)
}

// Paths is a list of paths or patterns.
type Paths []Path

// Cover reports whether path is at or under one of the paths.
func (ps Paths) Cover(path Path) bool {
	return slices.ContainsFunc(ps, func(p Path) bool { return p.Covers(path) })
}

// Overlap reports whether path is at, under or above one of the paths.
func (ps Paths) Overlap(path Path) bool {
	return slices.ContainsFunc(ps, path.Overlaps)
}

// String lists the paths, separated by commas.
func (ps Paths) String() string {
	texts := make([]string, len(ps))
	for i, path := range ps {
		texts[i] = path.String()
	}
	return strings.Join(texts, ", ")
}

// Contain reports whether path is one of the paths.
func (ps Paths) Contain(path Path) bool {
	return slices.ContainsFunc(ps, func(p Path) bool { return slices.Equal(p, path) })
}
