package openapi

import (
	"slices"

	"terraform-provider-kubernetes/internal/tree"
)

// An ItemIndex finds the items of a merged list without a search.
type ItemIndex struct {
	schema *Schema
	list   []any
	// buckets holds the positions of the items in order, by the hash of their identity.
	buckets map[uint64][]int
}

// Index returns an index of a list of this schema, which must not change while that is in use.
func (s *Schema) Index(list []any) ItemIndex {
	index := ItemIndex{schema: s, list: list, buckets: make(map[uint64][]int, len(list))}
	for i, item := range list {
		// An item whose identity is unknown is not even the same as itself.
		if item != nil && s.SameItem(item, item) {
			hash := s.hashItem(item)
			index.buckets[hash] = append(index.buckets[hash], i)
		}
	}
	return index
}

// Find returns the position of the first item that is the same as the given one, or [Unpaired].
func (x ItemIndex) Find(item any) int {
	bucket := x.buckets[x.schema.hashItem(item)]
	if at := x.search(bucket, item); at >= 0 {
		return bucket[at]
	}
	return Unpaired
}

// take is Find, but gives each position only once.
func (x ItemIndex) take(item any) int {
	hash := x.schema.hashItem(item)
	bucket := x.buckets[hash]
	at := x.search(bucket, item)
	if at < 0 {
		return Unpaired
	}
	position := bucket[at]
	copy(bucket[1:], bucket[:at])
	x.buckets[hash] = bucket[1:]
	return position
}

func (x ItemIndex) search(bucket []int, item any) int {
	return slices.IndexFunc(bucket, func(i int) bool { return item != nil && x.schema.SameItem(item, x.list[i]) })
}

// hashItem gives the same number for items that [Schema.SameItem] takes for one.
func (s *Schema) hashItem(item any) uint64 {
	if s == nil || len(s.Keys) == 0 {
		return tree.Hash(item)
	}
	identity := make([]any, len(s.Keys))
	for i, key := range s.Keys {
		if value := key.Of(item); !tree.IsZero(value) {
			identity[i] = value
		}
	}
	return tree.Hash(identity)
}
