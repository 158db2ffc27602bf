package crd

import (
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"terraform-provider-kubernetes/internal/tree"
)

var statusPath = tree.At("status")

// lost returns the places where pruning has taken a value that somebody chose.
// A controller writes status again, and a default was nobody's choice.
func lost(object, pruned tree.Object, defaults ...*checker) tree.Paths {
	gone := missing(object, pruned, nil)
	if len(gone) == 0 {
		return nil
	}
	restored := tree.Copy(pruned)
	for _, source := range defaults {
		source.fillDefaults(restored)
	}
	var chosen tree.Paths
	for _, path := range gone {
		if !statusPath.Covers(path) && !tree.Equal(path.Get(object), path.Get(restored)) {
			chosen = append(chosen, path)
		}
	}
	return chosen
}

// missing returns the outermost places where before has a value and after has none.
func missing(before, after any, at tree.Path) tree.Paths {
	if before != nil && after == nil {
		return tree.Paths{at}
	}
	var gone tree.Paths
	for _, step := range tree.Steps(before) {
		down := tree.Path{step}
		gone = append(gone, missing(down.Get(before), down.Get(after), at.Child(step))...)
	}
	return gone
}

// mayLose reports whether an object of one version could hold a value that
// another prunes. It only answers for objects that cannot be asked.
func mayLose(from, to *version) bool {
	before, beforeErr := from.structural()
	after, afterErr := to.structural()
	return to.of.prunes() && (beforeErr != nil || afterErr != nil || !from.of.prunes() || !holds(after, before))
}

// holds reports whether outer is sure to keep all that inner keeps.
func holds(outer, inner *structuralschema.Structural) bool {
	if inner == nil {
		return true
	}
	if outer == nil || closes(outer, inner) {
		return false
	}
	for name, field := range inner.Properties {
		counterpart, named := outer.Properties[name]
		if named && !holds(&counterpart, &field) || !named && !outer.XPreserveUnknownFields {
			return false
		}
	}
	return holds(outer.Items, inner.Items) && holds(entriesOf(outer), entriesOf(inner))
}

// closes reports whether outer prunes something that inner keeps without naming it.
func closes(outer, inner *structuralschema.Structural) bool {
	if !outer.XPreserveUnknownFields {
		return inner.XPreserveUnknownFields || inner.XEmbeddedResource && !outer.XEmbeddedResource ||
			inner.AdditionalProperties != nil && outer.AdditionalProperties == nil
	}
	for name, field := range outer.Properties {
		_, named := inner.Properties[name]
		if inner.XPreserveUnknownFields && !named && !field.XPreserveUnknownFields && (field.Type == "object" || field.Type == "array") {
			return true
		}
	}
	return false
}

func entriesOf(s *structuralschema.Structural) *structuralschema.Structural {
	if s.AdditionalProperties == nil {
		return nil
	}
	return s.AdditionalProperties.Structural
}
