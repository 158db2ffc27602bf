package openapi

import (
	"path"
	"slices"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"
)

const preserveUnknown = "x-kubernetes-preserve-unknown-fields"

var scalarTypes = map[string]Type{"string": String, "integer": Integer, "number": Number, "boolean": Boolean}

func (b *builder) convert(source *spec.Schema) *Schema {
	if name := referent(source); name != "" {
		return withMapType(b.component(name), text(source, "x-kubernetes-map-type"))
	}
	switch {
	case flag(source, "x-kubernetes-int-or-string") && strings.Contains(source.Pattern, "[KMGTPE]i"):
		// This pattern is all that marks a quantity in a CRD.
		return &Schema{Type: Quantity, ByPattern: true}
	case flag(source, "x-kubernetes-int-or-string") || source.Format == "int-or-string":
		return &Schema{Type: IntOrString}
	case len(source.Type) != 1:
		return &Schema{Type: Any}
	case source.Type[0] == "object":
		return b.object(source)
	case source.Type[0] == "array":
		return b.list(source)
	case source.Type[0] == "string" && source.Format == "byte":
		return &Schema{Type: Base64}
	}
	return &Schema{Type: scalarTypes[source.Type[0]]}
}

// withMapType lets a field overrule its type, as a PersistentVolume's claimRef does.
func withMapType(component *Schema, mapType string) *Schema {
	if mapType == "" || !component.Is(Object) {
		return component
	}
	own := *component
	own.Atomic = mapType == "atomic"
	return &own
}

// referent names the component that source refers to. A reference that has a
// description or a default comes wrapped in a one-element allOf.
func referent(source *spec.Schema) string {
	if ref := source.Ref.String(); ref != "" {
		return path.Base(ref)
	}
	if len(source.AllOf) == 1 {
		return referent(&source.AllOf[0])
	}
	return ""
}

func (b *builder) object(source *spec.Schema) *Schema {
	object := &Schema{
		Type:   Object,
		Fields: make(map[string]*Schema, len(source.Properties)),
		// A bare object, such as RawExtension, holds anything.
		Open:   len(source.Properties) == 0 || flag(source, preserveUnknown),
		Atomic: text(source, "x-kubernetes-map-type") == "atomic",
	}
	for name, property := range source.Properties {
		object.Fields[name] = b.convert(&property)
		if property.Nullable && (property.Default != nil || slices.Contains(source.Required, name)) {
			object.KeepsNull = append(object.KeepsNull, name)
		}
	}
	slices.Sort(object.KeepsNull)
	if more := source.AdditionalProperties; more != nil && more.Allows {
		object.Open = true
		if more.Schema != nil {
			object.Entries = b.convert(more.Schema)
		}
	}
	if flag(source, "x-kubernetes-embedded-resource") {
		b.addResourceFields(object)
	}
	return object
}

// addResourceFields adds the fields that every Kubernetes object has, whether
// or not its CRD spells them out.
func (b *builder) addResourceFields(object *Schema) {
	if !object.Is(Object) {
		*object = Schema{Type: Object, Fields: map[string]*Schema{}, Open: true}
	}
	object.Fields["apiVersion"] = &Schema{Type: String}
	object.Fields["kind"] = &Schema{Type: String}
	object.Fields["metadata"] = b.component(objectMeta)
}

func (b *builder) list(source *spec.Schema) *Schema {
	list := &Schema{Type: List, Atomic: true}
	if source.Items == nil || source.Items.Schema == nil {
		return list
	}
	if flag(source, preserveUnknown) {
		// On a list, the marker is meant for the items.
		source.Items.Schema.AddExtension(preserveUnknown, true)
	}
	list.Items = b.convert(source.Items.Schema)
	keys, merged := mergeKeys(source)
	list.Atomic = !merged
	for _, key := range keys {
		list.Keys = append(list.Keys, MergeKey{Name: key, Default: b.fieldDefault(source.Items.Schema, key)})
	}
	return list
}

// mergeKeys follows server-side apply: the list type decides, and the markers
// of strategic merge patch count where there is none.
func mergeKeys(list *spec.Schema) (keys []string, merged bool) {
	switch text(list, "x-kubernetes-list-type") {
	case "map":
		keys, _ = list.Extensions.GetStringSlice("x-kubernetes-list-map-keys")
		return keys, true
	case "set":
		return nil, true
	case "atomic":
		return nil, false
	}
	merged = slices.Contains(strings.Split(text(list, "x-kubernetes-patch-strategy"), ","), "merge")
	if key := text(list, "x-kubernetes-patch-merge-key"); merged && key != "" {
		keys = []string{key}
	}
	return keys, merged
}

func (b *builder) fieldDefault(item *spec.Schema, field string) any {
	if name := referent(item); name != "" {
		item = b.source(name)
	}
	return item.Properties[field].Default
}

func flag(source *spec.Schema, extension string) bool {
	set, _ := source.Extensions.GetBool(extension)
	return set
}

func text(source *spec.Schema, extension string) string {
	value, _ := source.Extensions.GetString(extension)
	return value
}
