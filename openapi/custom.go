package openapi

import (
	"fmt"

	"k8s.io/kube-openapi/pkg/validation/spec"
)

// FromCRD returns the schema that a cluster will publish for a custom kind,
// given one version's openAPIV3Schema as JSON.
func FromCRD(openAPIV3Schema []byte) (*Schema, error) {
	var source spec.Schema
	if err := source.UnmarshalJSON(openAPIV3Schema); err != nil {
		return nil, fmt.Errorf("the CRD's schema is not valid: %w", err)
	}
	// The server adds this property, so a root that names no others is closed.
	source.SetProperty("metadata", spec.Schema{})
	b := builder{
		document: &Document{built: map[string]*Schema{objectMeta: metadataSchema()}},
		sources:  map[string]*spec.Schema{},
	}
	root := b.convert(&source)
	b.addResourceFields(root)
	return root, nil
}

// metadataSchema is ObjectMeta as every cluster publishes it.
func metadataSchema() *Schema {
	text, integer, boolean := &Schema{Type: String}, &Schema{Type: Integer}, &Schema{Type: Boolean}
	texts := &Schema{Type: Object, Fields: map[string]*Schema{}, Open: true, Entries: text}
	owner := &Schema{Type: Object, Atomic: true, Fields: map[string]*Schema{
		"apiVersion": text, "kind": text, "name": text, "uid": text, "controller": boolean, "blockOwnerDeletion": boolean,
	}}
	entry := &Schema{Type: Object, Fields: map[string]*Schema{
		"apiVersion": text, "manager": text, "operation": text, "subresource": text, "time": text,
		"fieldsType": text, "fieldsV1": {Type: Object, Fields: map[string]*Schema{}, Open: true},
	}}
	return &Schema{Type: Object, Fields: map[string]*Schema{
		"name": text, "generateName": text, "namespace": text, "labels": texts, "annotations": texts,
		"uid": text, "resourceVersion": text, "selfLink": text, "generation": integer,
		"creationTimestamp": text, "deletionTimestamp": text, "deletionGracePeriodSeconds": integer,
		"finalizers":      {Type: List, Items: text},
		"ownerReferences": {Type: List, Items: owner, Keys: []MergeKey{{Name: "uid", Default: ""}}},
		"managedFields":   {Type: List, Items: entry, Atomic: true},
	}}
}
