package tree_test

import (
	"encoding/json"
	"math"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/tree"
)

func TestASetAnswersAsItsPathsDo(t *testing.T) {
	step := rapid.SampledFrom([]tree.Step{tree.Key("a"), tree.Key("b"), tree.Index(0), tree.Index(1), tree.Every{}})
	anyPath := rapid.Map(rapid.SliceOfN(step, 0, 4), func(steps []tree.Step) tree.Path { return steps })
	proptest.Check(t, 2000, func(t *rapid.T) {
		paths, path := tree.Paths(rapid.SliceOfN(anyPath, 0, 4).Draw(t, "paths")), anyPath.Draw(t, "path")
		if set := paths.Set(); set.Cover(path) != paths.Cover(path) || set.Overlap(path) != paths.Overlap(path) {
			t.Fatalf("the set of %s gives %t and %t for %s", paths, set.Cover(path), set.Overlap(path), path)
		}
	})
}

func TestHashFollowsEqual(t *testing.T) {
	values := []any{
		nil, true, "1", int64(1), 1.0, json.Number("1.0"), int64(0), math.Copysign(0, -1), 0.1, json.Number("1e-1"),
		[]any{"a", "b"}, []any{"b", "a"}, tree.Object{"a": int64(1), "b": "c"}, tree.Object{"a": 1.0, "b": "c"}, tree.Object{"b": 1.0, "a": "c"},
	}
	for _, a := range values {
		for _, b := range values {
			if same := tree.Hash(a) == tree.Hash(b); same != tree.Equal(a, b) {
				t.Errorf("%#v and %#v: the same hash is %t", a, b, same)
			}
		}
	}
}
