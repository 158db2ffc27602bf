package crd

import (
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"terraform-provider-kubernetes/internal/tree"
)

// mistyped returns the places in a stored object whose values are not of the schema's type. A server-side
// apply begins by reading the stored object by the schema, and so fails on them whatever it sends.
func mistyped(value any, schema *structuralschema.Structural, at tree.Path) tree.Paths {
	if value == nil || schema == nil {
		return nil
	}
	if !hasType(value, schema.Type) {
		return tree.Paths{at}
	}
	var found tree.Paths
	for _, step := range tree.Steps(value) {
		found = append(found, mistyped(tree.Path{step}.Get(value), childOf(schema, step), at.Child(step))...)
	}
	return found
}

// hasType follows server-side apply, to which all numbers are alike.
func hasType(value any, name string) bool {
	switch value.(type) {
	case tree.Object:
		return name == "" || name == "object"
	case []any:
		return name == "" || name == "array"
	case string:
		return name == "" || name == "string"
	case bool:
		return name == "" || name == "boolean"
	}
	return name == "" || name == "integer" || name == "number"
}

func childOf(schema *structuralschema.Structural, step tree.Step) *structuralschema.Structural {
	key, isKey := step.(tree.Key)
	if !isKey {
		return schema.Items
	}
	if field, named := schema.Properties[string(key)]; named {
		return &field
	}
	return entriesOf(schema)
}
