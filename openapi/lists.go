package openapi

import (
	"slices"

	"terraform-provider-kubernetes/internal/tree"
)

// Unpaired is what [Schema.Pair] gives for an item that has no counterpart.
const Unpaired = -1

// Pair returns, for each item of from, the index of the same item in to.
//
// Items are the same if their merge keys are, or in a set their values. An
// atomic list has only positions to go by, so its items pair up only while
// both lists are equally long. Null items are omitted ones, and never pair.
func (s *Schema) Pair(from, to []any) []int {
	pairs := slices.Repeat([]int{Unpaired}, len(from))
	sources, free := presentItems(from), presentItems(to)
	if s.IsAtomic(from) && len(sources) != len(free) {
		return pairs
	}
	for _, i := range sources {
		at := 0
		if !s.IsAtomic(from) {
			at = slices.IndexFunc(free, func(j int) bool { return s.SameItem(from[i], to[j]) })
		}
		if at >= 0 {
			pairs[i] = free[at]
			free = slices.Delete(free, at, at+1)
		}
	}
	return pairs
}

func presentItems(list []any) []int {
	indexes := make([]int, 0, len(list))
	for i, item := range list {
		if item != nil {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// SameItem reports whether a and b stand for one item of a merged list.
func (s *Schema) SameItem(a, b any) bool {
	if s == nil || len(s.Keys) == 0 {
		return tree.Equal(a, b)
	}
	for _, key := range s.Keys {
		x, y := key.Of(a), key.Of(b)
		// The server drops a key that is zero, like any other field.
		if !tree.Equal(x, y) && (!tree.IsZero(x) || !tree.IsZero(y)) {
			return false
		}
	}
	return true
}

// Of returns the key of an item.
func (k MergeKey) Of(item any) any {
	if value := tree.At(k.Name).Get(item); value != nil {
		return value
	}
	return k.Default
}

// IsMergeKey reports whether path ends at a field that identifies a list item.
func (s *Schema) IsMergeKey(path tree.Path) bool {
	if len(path) < 2 {
		return false
	}
	list := s.At(path[:len(path)-2])
	return list != nil && slices.ContainsFunc(list.Keys, func(key MergeKey) bool {
		return path[len(path)-1] == tree.Key(key.Name)
	})
}

// Translate turns a path into from into the path of the same place in to,
// where list items may stand in another order. If an item on the way has no
// counterpart, it returns the path of that list, and false.
func (s *Schema) Translate(path tree.Path, from, to any) (tree.Path, bool) {
	translated := slices.Clone(path)
	for depth, step := range path {
		index, isIndex := step.(tree.Index)
		if !isIndex {
			continue
		}
		fromList, _ := path[:depth].Get(from).([]any)
		toList, _ := translated[:depth].Get(to).([]any)
		pairs := s.At(path[:depth]).Pair(fromList, toList)
		if int(index) >= len(pairs) || pairs[index] == Unpaired {
			return translated[:depth], false
		}
		translated[depth] = tree.Index(pairs[index])
	}
	return translated, true
}

// Lookup returns the value in to at the place that path names in from.
func (s *Schema) Lookup(path tree.Path, from, to any) any {
	if translated, found := s.Translate(path, from, to); found {
		return translated.Get(to)
	}
	return nil
}

// Unit cuts a path into root off at the first atomic value on its way: the
// smallest thing there that a manager can own or an apply can change.
func (s *Schema) Unit(path tree.Path, root any) tree.Path {
	for depth := 1; depth < len(path); depth++ {
		if v := path[:depth].Get(root); v != nil && s.At(path[:depth]).IsAtomic(v) {
			return path[:depth:depth]
		}
	}
	return path
}
