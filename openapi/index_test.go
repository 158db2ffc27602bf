package openapi_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

func TestEachItemPairsWithTheFirstFreeOneThatIsTheSame(t *testing.T) {
	keyed := &openapi.Schema{Type: openapi.List, Keys: []openapi.MergeKey{{Name: "port"}, {Name: "protocol", Default: "TCP"}}}
	value := rapid.SampledFrom([]any{nil, "", int64(0), int64(1), 1.0, "TCP", tree.Unknown{}})
	object := rapid.MapOf(rapid.SampledFrom([]string{"port", "protocol", "name"}), value)
	list := rapid.SliceOfN(rapid.OneOf(value, object.AsAny()), 0, 6)
	proptest.Check(t, 2000, func(t *rapid.T) {
		schema := rapid.SampledFrom([]*openapi.Schema{keyed, {Type: openapi.List}}).Draw(t, "schema")
		from, to := list.Draw(t, "from"), list.Draw(t, "to")
		free := slices.Clone(to)
		for i, got := range schema.Pair(from, to) {
			want := slices.IndexFunc(free, func(item any) bool { return item != nil && from[i] != nil && schema.SameItem(from[i], item) })
			if got != want {
				t.Fatalf("item %d pairs with %d, want %d", i, got, want)
			}
			item := tree.Path{tree.Index(i)}
			alone, _ := schema.Translate(item, from, to)
			if amongMany, _ := schema.Translator(from, to).Translate(item); !slices.Equal(alone, amongMany) {
				t.Fatalf("item %d is translated to %s alone, and to %s among many", i, alone, amongMany)
			}
			if want != openapi.Unpaired {
				free[want] = nil
			}
		}
	})
}
