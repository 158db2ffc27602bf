package openapi

import (
	"slices"

	"terraform-provider-kubernetes/internal/tree"
)

// A Translator turns paths into one value into the paths of the same places in
// another, where list items may stand in another order. It pairs each list once,
// so the lists of neither value may change while it is in use.
type Translator struct {
	schema   *Schema
	from, to any
	// pairs holds the result of [Schema.Pair], by the first items of the two lists.
	// It is nil where only one path is translated.
	pairs map[[2]*any][]int
}

// Translator returns a translator between two values of this schema.
func (s *Schema) Translator(from, to any) Translator {
	return Translator{schema: s, from: from, to: to, pairs: map[[2]*any][]int{}}
}

// Translate returns the path of the same place. If an item on the way has no
// counterpart, it returns the path of that list, and false.
func (t Translator) Translate(path tree.Path) (tree.Path, bool) {
	translated := slices.Clone(path)
	for depth, step := range path {
		index, isIndex := step.(tree.Index)
		if !isIndex {
			continue
		}
		from, _ := path[:depth].Get(t.from).([]any)
		to, _ := translated[:depth].Get(t.to).([]any)
		counterpart := t.counterpart(t.schema.At(path[:depth]), from, to, int(index))
		if counterpart == Unpaired {
			return translated[:depth], false
		}
		translated[depth] = tree.Index(counterpart)
	}
	return translated, true
}

func (t Translator) counterpart(list *Schema, from, to []any, index int) int {
	if index >= len(from) || len(to) == 0 {
		return Unpaired
	}
	if t.pairs == nil {
		return list.pairOne(from, to, index)
	}
	lists := [2]*any{&from[0], &to[0]}
	if t.pairs[lists] == nil {
		t.pairs[lists] = list.Pair(from, to)
	}
	return t.pairs[lists][index]
}

// Lookup returns the value at the same place, or nil.
func (t Translator) Lookup(path tree.Path) any {
	if translated, found := t.Translate(path); found {
		return translated.Get(t.to)
	}
	return nil
}

// Translate is [Translator.Translate] for a single path. It takes as long as
// the lists on the way are, so a loop needs a [Translator].
func (s *Schema) Translate(path tree.Path, from, to any) (tree.Path, bool) {
	return Translator{schema: s, from: from, to: to}.Translate(path)
}

// Lookup is [Translator.Lookup] for a single path.
func (s *Schema) Lookup(path tree.Path, from, to any) any {
	return Translator{schema: s, from: from, to: to}.Lookup(path)
}
