package tree_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
)

func TestEditsCountItemsAsTheyWere(t *testing.T) {
	const original = `{a: [{b: [1, 2]}, {b: [3, 4]}, {b: [5]}], c: 1}`
	root := schematest.Object(t, original)
	got := tree.Edited(root, []tree.Edit{
		{Path: tree.MustParsePath("a[0]")},
		{Path: tree.MustParsePath("a[1].b[0]")},
		{Path: tree.MustParsePath("a[2].b[0]"), Value: tree.Null{}},
		{Path: tree.MustParsePath("d.e[1]"), Value: "new"},
		{Path: tree.MustParsePath("missing.key")},
	})
	if diff := cmp.Diff(schematest.Object(t, `{a: [{b: [4]}, {b: [null]}], c: 1, d: {e: [null, new]}}`), got); diff != "" {
		t.Error(diff)
	}
	if !tree.Equal(root, schematest.Object(t, original)) {
		t.Errorf("the original changed: %v", root)
	}
}

func TestPatternsSelectPlacesThatHoldValues(t *testing.T) {
	root := schematest.Object(t, `{a: [{b: 1}, {}, {b: 2}]}`)
	pattern := tree.MustParsePath("a[*].b")
	if got := pattern.Expand(root).String(); got != "a[0].b, a[2].b" {
		t.Errorf("got %s", got)
	}
	for text, want := range map[string][2]bool{"a[7].b.c": {true, true}, "a": {false, true}, "a[0].c": {false, false}} {
		path := tree.MustParsePath(text)
		if got := [2]bool{pattern.Covers(path), pattern.Overlaps(path)}; got != want {
			t.Errorf("%s: covers and overlaps are %v, want %v", text, got, want)
		}
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b any
		want bool
	}{
		{int64(2), 2.0, true},
		{json.Number("2.50"), 2.5, true},
		{int64(9007199254740993), float64(9007199254740992), false},
		{int64(1), "1", false},
		{tree.Object{"a": nil}, tree.Object{}, false},
		{[]any{}, tree.Object{}, false},
		{tree.Unknown{}, tree.Unknown{}, false},
	} {
		if tree.Equal(c.a, c.b) != c.want || tree.Equal(c.b, c.a) != c.want {
			t.Errorf("%#v and %#v: want %v", c.a, c.b, c.want)
		}
	}
}
