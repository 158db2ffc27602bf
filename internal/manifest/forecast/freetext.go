package forecast

import (
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// Without object_fields, object lacks free text. A field that will hold some is left out even while it is
// null or unknown, so that reading it fails and never gives a null.

// withoutFreeText finishes the outputs. seen is the object before an update, and otherwise nil.
func (v View) withoutFreeText(outputs Outputs, seen tree.Object) Outputs {
	if public, isObject := outputs.Object.(tree.Object); isObject && v.Fields == nil {
		declared := v.Kind.Schema.Translator(public, v.Declared)
		likely := func(place tree.Path) any { return v.likely(place, declared, seen) }
		kinds.FreeTextLike(kinds.RefOf(public).GroupKind(), public, likely).Delete(public)
	}
	return outputs
}

// likely returns a value of the type that a place will have, or nil.
func (v View) likely(place tree.Path, declared openapi.Translator, seen tree.Object) any {
	// A first plan may have no schema, and both plans must have the same top-level keys.
	if key, _ := place[0].(tree.Key); len(place) == 1 {
		if value, present := seen[string(key)]; present {
			return value
		}
	}
	for _, value := range []any{sampleOf(v.Kind.Schema.At(place)), declared.Lookup(place), place.Get(v.Keys)} {
		if value != nil {
			return value
		}
	}
	return place.Get(seen)
}

// sampleOf returns a value of the schema's type, or nil if that is not fixed.
func sampleOf(schema *openapi.Schema) any {
	switch {
	case schema.Is(openapi.String), schema.Is(openapi.Base64):
		return ""
	case schema.Is(openapi.Object):
		return tree.Object{}
	case schema.Is(openapi.Integer), schema.Is(openapi.Number), schema.Is(openapi.Boolean):
		return false
	case schema.Is(openapi.List) && sampleOf(schema.Items) != nil:
		return []any{sampleOf(schema.Items)}
	}
	return nil
}

// hasDoubtfulKey reports whether a manifest gives a custom object a new top-level field that may or may
// not turn out to be free text. The keys of object cannot be promised then.
func (v View) hasDoubtfulKey(manifest, seen tree.Object) bool {
	kind := kinds.RefOf(v.Declared).GroupKind()
	if seen != nil {
		kind = kinds.RefOf(seen).GroupKind()
	}
	for key, value := range manifest {
		_, isKept := seen[key]
		_, isObject := value.(tree.Object)
		_, isString := value.(string)
		// Without a schema, a number may yet be fitted to a string.
		isOpen := !isObject && !isString && (v.Kind.Schema == nil || tree.HasUnknown(value))
		if isOpen && !isKept && sampleOf(v.Kind.Schema.At(tree.At(key))) == nil && kinds.IsFreeText(kind, tree.At(key)) {
			return v.Fields == nil && !kinds.BuiltIn(kind.Group)
		}
	}
	return false
}

// Upgraded returns the outputs of an older state, without the free text that a selection does not name.
func (o Outputs) Upgraded(fields Selection) Outputs {
	public, isObject := tree.Copy(o.Object).(tree.Object)
	if !isObject {
		return o
	}
	for _, place := range kinds.FreeText(kinds.RefOf(public).GroupKind(), public) {
		if !fields.Reaches(place) {
			tree.Paths{place}.Delete(public)
		}
	}
	return Outputs{Object: public, SensitiveObject: o.SensitiveObject}
}
