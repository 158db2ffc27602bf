package openapi

import (
	"strings"

	"terraform-provider-kubernetes/internal/report/suggest"
	"terraform-provider-kubernetes/internal/tree"
)

// RulesOut reports whether no value of the schema can have anything at a path or
// pattern. If so, nearest is the path that was probably meant, or nil if none is close.
func (s *Schema) RulesOut(path tree.Path) (nearest tree.Path, ruledOut bool) {
	for depth, step := range path {
		if !s.admits(step) {
			if mended := s.mend(path[depth:]); mended != nil {
				return path[:depth].Child(mended...), true
			}
			return nil, true
		}
		if rest := path[depth+1:]; s.holdsScalars(step) && len(rest) > 0 {
			return dottedKey(path[:depth], path[depth:]), true
		}
		s = s.below(step)
	}
	return nil, false
}

func (s *Schema) admits(step tree.Step) bool {
	switch step := step.(type) {
	case tree.Key:
		return s.Is(Any) || s.Is(Object) && (s.Open || s.Names(string(step)))
	case tree.Index:
		return s.Is(Any) || s.Is(List)
	}
	return !s.isScalar() // [*] selects the entries of an object too.
}

func (s *Schema) isScalar() bool { return !s.Is(Any) && !s.Is(Object) && !s.Is(List) }

// below is [Schema.Child], but knows that [*] in an object may be any of its fields.
func (s *Schema) below(step tree.Step) *Schema {
	if step != (tree.Every{}) || !s.Is(Object) {
		return s.Child(step)
	}
	if len(s.Fields) > 0 {
		return nil
	}
	return s.Entries
}

// holdsScalars reports whether step selects an entry of a map such as labels.
func (s *Schema) holdsScalars(step tree.Step) bool {
	key, isKey := step.(tree.Key)
	return isKey && s.Is(Object) && !s.Names(string(key)) && s.Entries.isScalar()
}

// dottedKey reads data.ca.crt as data["ca.crt"].
func dottedKey(parent, rest tree.Path) tree.Path {
	parts := make([]string, len(rest))
	for i, step := range rest {
		key, isKey := step.(tree.Key)
		if !isKey {
			return nil
		}
		parts[i] = string(key)
	}
	return parent.Child(tree.Key(strings.Join(parts, ".")))
}

// mend returns a possible path in place of one whose first step s does not admit, or nil.
func (s *Schema) mend(path tree.Path) tree.Path {
	var candidates tree.Paths
	switch key, isKey := path[0].(tree.Key); {
	case s.Is(List):
		candidates = tree.Paths{tree.Path{tree.Every{}}.Child(path...)}
	case s.Is(Object) && isKey:
		for _, name := range suggest.Nearest(string(key), s.FieldNames()) {
			candidates = append(candidates, tree.At(name).Child(path[1:]...))
		}
	case s.Is(Object) && len(path) > 1:
		candidates = tree.Paths{path[1:]}
	}
	for _, candidate := range candidates {
		if nearest, ruledOut := s.RulesOut(candidate); !ruledOut {
			return candidate
		} else if nearest != nil {
			return nearest
		}
	}
	return nil
}
