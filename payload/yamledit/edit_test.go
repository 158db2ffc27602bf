package yamledit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
	"terraform-provider-kubernetes/payload/yamledit"
)

// changes maps field paths to their new values, and to nil for a removal.
type changes map[string]any

func (c changes) edits() []tree.Edit {
	var edits []tree.Edit
	for _, path := range tree.Keys(c) {
		edits = append(edits, tree.Edit{Path: tree.MustParsePath(path), Value: c[path]})
	}
	return edits
}

var editCases = map[string]struct {
	text    string
	changes changes
	want    string
}{
	"scalar":          {"é:   1   # one\nb: 0644\n", changes{"é": int64(5)}, "é:   5   # one\nb: 0644\n"},
	"same value":      {"a: 0644\n", changes{"a": int64(420)}, "a: 0644\n"},
	"quotes stay":     {"a: 'x'\nb: \"x\"\n", changes{"a": "it's", "b": "z"}, "a: 'it''s'\nb: \"z\"\n"},
	"quotes come":     {"a: x\nb: x\n", changes{"a": "yes", "b": "80"}, "a: \"yes\"\nb: \"80\"\n"},
	"wrapped scalar":  {"a: one\n  two # c\nb: 1\n", changes{"a": "x"}, "a: x # c\nb: 1\n"},
	"tagged scalar":   {"a: !!str 1\n", changes{"a": int64(2)}, "a: 2\n"},
	"empty value":     {"a: # c\nb:\n-\n- 1\n", changes{"a": "x", "b[0]": "z"}, "a: x # c\nb:\n- z\n- 1\n"},
	"old boolean key": {"on: 1\n", changes{`["true"]`: int64(2)}, "on: 2\n"},
	"repeated key":    {"a: 1\nb: 1\na: 2\nb: 2\n", changes{"a": "x", "b": nil}, "a: 1\na: x\n"},
	"other documents": {"\uFEFF# c\n--- # d\na: 1\n...\n---\n", changes{"a": "x"}, "\uFEFF# c\n--- # d\na: x\n...\n---\n"},
	"no last newline": {"b: 1\na: 1", changes{"a": "x"}, "b: 1\na: x"},

	"block scalar":        {"a: | # c\n    x\n\n    y\n\nb: 1\n", changes{"a": "x\n\nz\n"}, "a: | # c\n    x\n\n    z\n\nb: 1\n"},
	"kept blank lines":    {"a: |+\n  x\n\n", changes{"b": "z"}, "a: |+\n  x\n\nb: z\n"},
	"block to plain":      {"a: >-\n  x\n  y\nb: 1\n", changes{"a": "z"}, "a: z\nb: 1\n"},
	"plain to block":      {"l:\n- a: x # c\n  b: 1\n", changes{"l[0].a": "x\ny"}, "l:\n- a: |- # c\n    x\n    y\n  b: 1\n"},
	"block and a comment": {"a: x\n    # c\nb: 1\n", changes{"a": "x\ny"}, "a: \"x\\ny\"\n    # c\nb: 1\n"},

	"subtree":           {"a:\n    b: 1 # c\n    c: 2\n", changes{"a": tree.Object{"b": int64(1), "d": "x"}}, "a:\n    b: 1 # c\n    d: x\n"},
	"scalar to subtree": {"a: 1 # c\nb: 1\n", changes{"a": tree.Object{"c": []any{"x"}}}, "a: # c\n  c:\n  - x\nb: 1\n"},
	"subtree to scalar": {"a:\n  b: 1\nc: 1\n", changes{"a": "x"}, "a: x\nc: 1\n"},
	"new item":          {"a:\n  - 1\nb: 1\n", changes{"a[1].c": "x"}, "a:\n  - 1\n  - c: x\nb: 1\n"},

	"remove key":       {"a: 1\n# c\nb:\n  c: |\n    x\n\nd: 1\n", changes{"b": nil}, "a: 1\n# c\n\nd: 1\n"},
	"remove only key":  {"a:\n  b: 1\nc: 1\n", changes{"a.b": nil}, "a: {}\nc: 1\n"},
	"remove first key": {"l:\n- a: 1\n  b: 1\n  c: 1\n", changes{"l[0].a": nil, "l[0].b": nil}, "l:\n- c: 1\n"},
	"remove item":      {"l:\n- a: 1\n  b: 1\n- a: 2 # c\n", changes{"l[0]": nil, "l[1].a": "x"}, "l:\n- a: x # c\n"},
	"remove only item": {"l:\n- 1\nb: 1\n", changes{"l[0]": nil}, "l: []\nb: 1\n"},
	"remove all":       {"# c\na: 1\n", changes{"a": nil}, "# c\n{}\n"},

	"flow":          {"{a: [1,  2], b: x} # c\n", changes{"a[1]": "p, q", "c": "z"}, "{a: [1,  \"p, q\"], b: x, c: z} # c\n"},
	"flow removals": {"a: [1, 2, 3, 4]\n", changes{"a[0]": nil, "a[2]": nil, "a[3]": nil}, "a: [2]\n"},
	"flow on lines": {"a: [\n  1, # c\n  2, # d\n  3\n]\n", changes{"a[1]": nil}, "a: [\n  1, # c\n  3\n]\n"},

	"beside an anchor": {"a: &x {b: 1}\nc: *x\nd: 1\n", changes{"d": "z"}, "a: &x {b: 1}\nc: *x\nd: z\n"},
	"in an anchor":     {"a: &x\n  b: 1\nc: *x # c\n", changes{"a.b": "z"}, "a: &x\n  b: z\nc: # c\n  b: 1\n"},
	"in an alias":      {"a: &x {b: 1}\nc: *x\nd: *x\n", changes{"c.b": "z"}, "a: &x {b: 1}\nc:\n  b: z\nd: *x\n"},
	"remove an anchor": {"a: &x 1\nb: [*x] # c\n", changes{"a": nil}, "b: [1] # c\n"},
	"merged key":       {"a: &x {b: 1}\nc:\n  <<: *x\n", changes{"c.b": "z"}, "a: &x {b: 1}\nc:\n  <<: *x\n  b: z\n"},
	"remove a merged key": {
		"a: &x {b: 1, c: 2}\nd:\n  <<: *x\n  e: 3 # c\n", changes{"d.b": nil}, "a: &x {b: 1, c: 2}\nd:\n  e: 3 # c\n  c: 2\n",
	},
}

func TestApply(t *testing.T) {
	for name, test := range editCases {
		for ending, newline := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
			t.Run(name+"/"+ending, func(t *testing.T) {
				got, err := yamledit.Apply(strings.ReplaceAll(test.text, "\n", newline), test.changes.edits())
				if diff := cmp.Diff(strings.ReplaceAll(test.want, "\n", newline), got); err != nil || diff != "" {
					t.Errorf("%v\n%s", err, diff)
				}
			})
		}
	}
}

func TestApplyKeepsJSON(t *testing.T) {
	got, err := yamledit.Apply("{\n  \"b\": 1,\n  \"a\": [1, 2]\n}\n", changes{"a[0]": nil, "b": "<"}.edits())
	if want := `{"a":[2],"b":"<"}`; err != nil || got != want {
		t.Errorf("got %s, %v, want %s", got, err, want)
	}
}

func TestEditedTextReadsBackAndKeepsItsOtherLines(t *testing.T) {
	const head, foot = "# Head.\nuntouched:   'as is'   # Beside.\n", "last:   0644\n# Foot.\n"
	proptest.Check(t, 1000, func(t *rapid.T) {
		text := head + drawYAML(t) + foot
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		have, err := stream.ReadObject(text)
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		edits := rapid.SliceOfN(anyEdit(have), 1, 3).Draw(t, "edits")
		edited, err := yamledit.Apply(strings.ReplaceAll(text, "\n", newline), edits)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := stream.ReadObject(edited); err != nil || !tree.Equal(got, tree.Edited(have, edits)) {
			t.Fatalf("%q became %q, which reads as %v, %v", text, edited, got, err)
		}
		for _, kept := range []string{head, foot} {
			if !strings.Contains(edited, strings.ReplaceAll(kept, "\n", newline)) {
				t.Fatalf("%q became %q, without %q", text, edited, kept)
			}
		}
	})
}

// drawYAML writes a value under the key "spec", in a mix of styles and with aliases and merges.
func drawYAML(t *rapid.T) string {
	var anchors []*yaml.Node
	var draw func(depth int) *yaml.Node
	draw = func(depth int) *yaml.Node {
		node := &yaml.Node{Kind: rapid.SampledFrom([]yaml.Kind{yaml.MappingNode, yaml.SequenceNode, yaml.ScalarNode, yaml.AliasNode}).Draw(t, "kind")}
		switch {
		case node.Kind == yaml.AliasNode && len(anchors) > 0:
			node.Alias = rapid.SampledFrom(anchors).Draw(t, "anchor")
			node.Value = node.Alias.Anchor
			return node
		case node.Kind == yaml.AliasNode || node.Kind == yaml.ScalarNode || depth == 0:
			node = drawScalar(t)
		default:
			node.Style = rapid.SampledFrom([]yaml.Style{0, 0, yaml.FlowStyle}).Draw(t, "style")
			for i := range rapid.IntRange(0, 4).Draw(t, "size") {
				node.Content = append(node.Content, drawEntry(t, node.Kind, i, draw(depth-1))...)
			}
		}
		if rapid.Bool().Draw(t, "anchored") {
			node.Anchor = fmt.Sprint("a", len(anchors))
			anchors = append(anchors, node)
		}
		return node
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(rapid.IntRange(2, 4).Draw(t, "indent"))
	if rapid.Bool().Draw(t, "compact") {
		encoder.CompactSeqIndent()
	}
	if err := encoder.Encode(map[string]*yaml.Node{"spec": draw(3)}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func drawScalar(t *rapid.T) *yaml.Node {
	return &yaml.Node{
		Kind:  yaml.ScalarNode,
		Value: rapid.SampledFrom([]string{"x", "", "two words", "0644", "é # no comment", "it's \"]\"", "a\nb\n", "a\n\n  b", "a\n\n"}).Draw(t, "text"),
		Style: rapid.SampledFrom([]yaml.Style{0, 0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle, yaml.FoldedStyle}).Draw(t, "style"),
	}
}

func drawEntry(t *rapid.T, parent yaml.Kind, i int, value *yaml.Node) []*yaml.Node {
	if value.Kind == yaml.ScalarNode && value.Value != "" {
		value.LineComment = rapid.SampledFrom([]string{"", "# a, [comment]"}).Draw(t, "comment")
	}
	if parent == yaml.SequenceNode {
		return []*yaml.Node{value}
	}
	key := &yaml.Node{Kind: yaml.ScalarNode, Value: string(rune('a' + i))}
	if (value.Kind == yaml.MappingNode || value.Alias != nil && value.Alias.Kind == yaml.MappingNode) && rapid.Bool().Draw(t, "merged") {
		key.Value = "<<"
	}
	return []*yaml.Node{key, value}
}

// anyEdit generates a change or a removal at or under "spec".
func anyEdit(object tree.Object) *rapid.Generator[tree.Edit] {
	places := tree.Paths{tree.At("spec")}
	for i := 0; i < len(places); i++ {
		for _, step := range tree.Steps(places[i].Get(object)) {
			places = append(places, places[i].Child(step))
		}
	}
	slices.Reverse(places) // The generator favours the first, and the deepest keep the most syntax around them.
	return rapid.Custom(func(t *rapid.T) tree.Edit {
		return tree.Edit{
			Path:  rapid.SampledFrom(places).Draw(t, "path"),
			Value: rapid.OneOf(rapid.Just[any](nil), proptest.Value(2)).Draw(t, "value"),
		}
	})
}
