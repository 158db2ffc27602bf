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
	if s.IsAtomic(from) {
		if sources, targets := presentItems(from), presentItems(to); len(sources) == len(targets) {
			for n, i := range sources {
				pairs[i] = targets[n]
			}
		}
		return pairs
	}
	free := s.Index(to)
	for i, item := range from {
		pairs[i] = free.take(item)
	}
	return pairs
}

// pairOne is [Schema.Pair] for one item, for which a search costs less than an index.
func (s *Schema) pairOne(from, to []any, index int) int {
	if s.IsAtomic(from) || from[index] == nil {
		return s.Pair(from, to)[index]
	}
	isSame := func(item any) bool { return item != nil && s.SameItem(item, from[index]) }
	earlier := 0
	for _, item := range from[:index] {
		if isSame(item) {
			earlier++
		}
	}
	for i, item := range to {
		if isSame(item) {
			if earlier == 0 {
				return i
			}
			earlier--
		}
	}
	return Unpaired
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
	object, _ := item.(tree.Object)
	if value := object[k.Name]; value != nil {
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
