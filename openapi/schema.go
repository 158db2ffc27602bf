// Package openapi turns the cluster's OpenAPI v3 documents into the schema of
// one kind. It reads one document per group-version, on first use, and needs no
// right to read CRDs.
package openapi

import (
	"maps"
	"slices"

	"terraform-provider-kubernetes/internal/tree"
)

// A Type is the sort of value that a schema admits.
type Type int

// The types. IntOrString and Quantity admit both numbers and strings.
const (
	Any Type = iota
	Object
	List
	String
	Base64
	Integer
	Number
	Boolean
	IntOrString
	Quantity
)

// A Schema describes a value. Schemas of recursive types form cycles.
//
// The nil schema admits anything, and all methods work on it, so a walk can
// go on below a free-form field without a special case.
type Schema struct {
	Type Type

	// Fields are an object's named fields.
	Fields map[string]*Schema
	// Open means that an object admits other keys too. Their values follow Entries.
	Open    bool
	Entries *Schema
	// KeepsNull names the nullable fields that are required or have a default. Leaving one out is not the same as a null.
	KeepsNull []string

	// Items describes the items of a list.
	Items *Schema
	// Keys are the fields that tell the items of a list apart.
	Keys []MergeKey

	// Atomic means that server-side apply replaces an object or list whole,
	// where it would otherwise merge it with what other managers hold.
	Atomic bool
	// ByPattern marks a CRD's quantity. The server matches it against the CRD's
	// own pattern, after admission, where it would otherwise parse it.
	ByPattern bool
}

// A MergeKey is a field that identifies a list item.
type MergeKey struct {
	Name string
	// Default counts for an item that leaves the field out.
	Default any
}

// Is reports whether s has type t.
func (s *Schema) Is(t Type) bool {
	return s != nil && s.Type == t || s == nil && t == Any
}

// Child returns the schema one step down.
func (s *Schema) Child(step tree.Step) *Schema {
	if s == nil {
		return nil
	}
	key, isKey := step.(tree.Key)
	if !isKey {
		return s.Items
	}
	if field, named := s.Fields[string(key)]; named {
		return field
	}
	return s.Entries
}

// At returns the schema at a path.
func (s *Schema) At(path tree.Path) *Schema {
	for _, step := range path {
		s = s.Child(step)
	}
	return s
}

// Names reports whether key is a named field, as opposed to an entry of a map.
func (s *Schema) Names(key string) bool {
	if s == nil {
		return false
	}
	_, named := s.Fields[key]
	return named
}

// FieldNames lists the named fields in order.
func (s *Schema) FieldNames() []string {
	if s == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(s.Fields))
}

// IsAtomic reports whether server-side apply replaces v, a value of this schema, whole.
func (s *Schema) IsAtomic(v any) bool {
	switch v.(type) {
	case tree.Object:
		return s.Is(Object) && s.Atomic
	case []any:
		return !s.Is(List) || s.Atomic
	}
	return true
}
