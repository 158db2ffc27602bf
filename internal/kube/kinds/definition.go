package kinds

import (
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/tree"
)

func definedKinds(crd tree.Object) []schema.GroupVersionKind {
	kind := schema.GroupKind{Group: tree.Text(crd, "spec", "group"), Kind: tree.Text(crd, "spec", "names", "kind")}
	versions, _ := tree.At("spec", "versions").Get(crd).([]any)
	var served []schema.GroupVersionKind
	for _, version := range versions {
		if tree.At("served").Get(version) == true {
			served = append(served, kind.WithVersion(tree.Text(version, "name")))
		}
	}
	return served
}

func definitionLacks(crd tree.Object) (string, error) {
	if names := Condition(crd, "NamesAccepted"); names["status"] == "False" {
		return "", fmt.Errorf("the server did not accept spec.names: %s. Choose names that no other CRD of the group has",
			tree.Text(names, "message"))
	}
	if Condition(crd, "Established")["status"] != "True" {
		return "the Established condition", nil
	}
	return "", nil
}

// Condition returns the entry of status.conditions that has the given type, or nil.
func Condition(object tree.Object, conditionType string) tree.Object {
	conditions, _ := tree.At("status", "conditions").Get(object).([]any)
	for _, entry := range conditions {
		if condition, _ := entry.(tree.Object); condition["type"] == conditionType {
			return condition
		}
	}
	return nil
}

// HasBulk reports whether an object has any of its kind's bulk.
func (r Rules) HasBulk(object tree.Object) bool {
	return slices.ContainsFunc(r.Bulk, func(pattern tree.Path) bool { return pattern.Expand(object) != nil })
}

// BulkSize returns the size of an object's bulk, in bytes of JSON.
func (r Rules) BulkSize(object tree.Object) (size int) {
	for _, pattern := range r.Bulk {
		for _, place := range pattern.Expand(object) {
			text, _ := json.Marshal(place.Get(object))
			size += len(text)
		}
	}
	return size
}

// GenerationOf returns the generation of a live object whose kind has bulk, and otherwise zero.
func (r Rules) GenerationOf(live tree.Object) int64 {
	generation, _ := tree.At("metadata", "generation").Get(live).(int64)
	if r.Bulk == nil {
		return 0
	}
	return generation
}
