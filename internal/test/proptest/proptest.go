// Package proptest holds what the property tests of text formats share: a fixed
// seed, and generators of the values that YAML, JSON and HCL most easily get wrong.
package proptest

import (
	"flag"
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/tree"
)

// Check tries a property on the same cases in every run. To search further, pass
// -rapid.seed and -rapid.checks to go test.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(cases), "rapid.nofailfile": "true"}
	flag.Visit(func(given *flag.Flag) { delete(defaults, given.Name) })
	for name, value := range defaults {
		option := flag.Lookup(name).Value
		before := option.String()
		if err := option.Set(value); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = option.Set(before) }) // It held that value before.
	}
	rapid.Check(t, property)
}

// fragments each mean something to one of the formats.
var fragments = []string{
	"a", "web", "two words", " ", "  ", "\t", "\n", "\n", "\n", "\n\n", "\r\n", "\x00", "\x7f",
	"yes", "n", "Off", "true", "null", "~", "0644", "0x1f", "1_000", "1e3", "1:30", ".inf", "2001-12-14",
	"---", "...", "- ", ": ", " #", "#", "<<", "=", "&", "*", "!", "|", ">", "?", ",", "[", "]", "{", "}", "'", `"`, `\`,
	"${", "%{", "$", "%", "${x}", "~}", "EOT", "EOT2", "for", "//", "/*",
	"é", "日本", "😀", "\u0085", "\u00a0", "\u2028", "\ufeff", "e\u0301", "\u0303",
}

// Text generates strings, most of them made of syntax.
func Text() *rapid.Generator[string] {
	tricky := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 7), func(parts []string) string { return strings.Join(parts, "") })
	return rapid.OneOf(tricky, tricky, rapid.StringMatching(`[a-z]{1,6}`), rapid.StringN(0, 4, -1))
}

// Value generates JSON values that nest up to the given depth.
func Value(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{
		Text().AsAny(), Text().AsAny(), rapid.Int64().AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil),
		rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64).AsAny(),
	}
	if depth > 0 {
		object, list := Object(depth).AsAny(), rapid.SliceOfN(Value(depth-1), 0, 4).AsAny()
		choices = append([]*rapid.Generator[any]{object, list}, choices...)
	}
	return rapid.OneOf(choices...)
}

// Object generates JSON objects that nest up to the given depth.
func Object(depth int) *rapid.Generator[tree.Object] {
	return rapid.MapOfN(rapid.OneOf(rapid.StringMatching(`[a-f]{1,2}`), Text()), Value(depth-1), 0, 4)
}
