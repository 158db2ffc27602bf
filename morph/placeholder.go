package morph

import (
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// Placeholder stands in a manifest for a value that only the cluster holds. It
// is never sent. Configurations generated on import contain it, so its text is fixed.
const Placeholder = "(sensitive value in the cluster)"

// Placeholders returns the places in v that hold the placeholder.
func Placeholders(v any) tree.Paths {
	return tree.Find(v, func(v any) bool { return v == Placeholder })
}

// Mask returns v with the placeholder for each of its scalars.
func Mask(v any) any {
	boxed := tree.Object{"": tree.Copy(v)}
	for _, path := range tree.Find(boxed, tree.IsScalar) {
		path.Set(boxed, Placeholder)
	}
	return boxed[""]
}

// Resolve returns manifest with, for each placeholder, the value of the first
// source that has one. A field that none has is left out.
func Resolve(manifest tree.Object, schema *openapi.Schema, sources ...tree.Object) tree.Object {
	var edits []tree.Edit
	for _, path := range Placeholders(manifest) {
		edits = append(edits, tree.Edit{Path: path})
	}
	for _, source := range sources {
		values := schema.Translator(manifest, source)
		for i, edit := range edits {
			if edit.Value == nil {
				edits[i].Value = values.Lookup(edit.Path)
			}
		}
	}
	return tree.Edited(manifest, edits)
}

// Outline returns the fields of a fitted manifest without their values: each
// atomic value becomes the placeholder. Only merge keys stay, to tell items apart.
func Outline(fitted tree.Object, schema *openapi.Schema) tree.Object {
	outline := tree.Copy(fitted)
	isValue := func(v any) bool { return tree.IsScalar(v) || tree.IsUnknown(v) }
	for _, path := range tree.Find(fitted, isValue) {
		if !schema.IsMergeKey(path) {
			outlinedUnit(path, fitted, schema).Set(outline, Placeholder)
		}
	}
	return outline
}

// outlinedUnit hides a set whole, since its items are known by their values.
func outlinedUnit(path tree.Path, fitted tree.Object, schema *openapi.Schema) tree.Path {
	unit := schema.Unit(path, fitted)
	if _, isItem := unit[len(unit)-1].(tree.Index); isItem {
		return unit[:len(unit)-1]
	}
	return unit
}
