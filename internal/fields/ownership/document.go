package ownership

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v4/value"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// A Document is an object or a fitted manifest with its schema. It translates
// between fields, which name list items by key, and paths, which count them.
type Document struct {
	Root   tree.Object
	Schema *openapi.Schema
	// indexes holds those of the lists that have been searched, by their first item.
	indexes map[*any]openapi.ItemIndex
}

// Indexed returns the document for use in a loop: it then finds a list item
// without a search. Its lists must not change from then on, and it is not safe
// for concurrent use.
func (d Document) Indexed() Document {
	if d.indexes == nil {
		d.indexes = map[*any]openapi.ItemIndex{}
	}
	return d
}

// Locate returns the path of a field, if the document holds it.
func (d Document) Locate(field fieldpath.Path) (tree.Path, bool) {
	path := d.reach(field)
	return path, len(path) == len(field)
}

// Holds reports whether the document holds a field.
func (d Document) Holds(field fieldpath.Path) bool {
	_, found := d.Locate(field)
	return found
}

// reach follows a field as far as the document holds it.
func (d Document) reach(field fieldpath.Path) tree.Path {
	path := make(tree.Path, 0, len(field))
	var v any = d.Root
	schema := d.Schema
	for _, element := range field {
		step := d.stepTo(element, v, schema)
		if v = (tree.Path{step}).Get(v); v == nil {
			break
		}
		path, schema = append(path, step), schema.Child(step)
	}
	return path
}

// stepTo returns nil, which leads nowhere, for an item that the list lacks.
func (d Document) stepTo(element fieldpath.PathElement, parent any, schema *openapi.Schema) tree.Step {
	var wanted any
	switch {
	case element.FieldName != nil:
		return tree.Key(*element.FieldName)
	case element.Index != nil:
		return tree.Index(*element.Index)
	case element.Value != nil:
		wanted = (*element.Value).Unstructured()
	case element.Key != nil:
		keys := tree.Object{}
		for _, key := range *element.Key {
			keys[key.Name] = key.Value.Unstructured()
		}
		wanted = keys
	}
	list, _ := parent.([]any)
	if at := d.find(wanted, list, schema); at != openapi.Unpaired {
		return tree.Index(at)
	}
	return nil
}

func (d Document) find(wanted any, list []any, schema *openapi.Schema) int {
	if d.indexes == nil || len(list) == 0 {
		return slices.IndexFunc(list, func(item any) bool { return item != nil && schema.SameItem(item, wanted) })
	}
	index, built := d.indexes[&list[0]]
	if !built {
		index = schema.Index(list)
		d.indexes[&list[0]] = index
	}
	return index.Find(wanted)
}

// Field returns the field that holds the place at path.
func (d Document) Field(path tree.Path) fieldpath.Path {
	path = d.Schema.Unit(path, d.Root)
	field := make(fieldpath.Path, len(path))
	for i, step := range path {
		field[i] = elementOf(step, path[:i+1].Get(d.Root), d.Schema.At(path[:i]))
	}
	return field
}

func elementOf(step tree.Step, child any, parent *openapi.Schema) fieldpath.PathElement {
	if key, isKey := step.(tree.Key); isKey {
		return fieldpath.PathElement{FieldName: new(string(key))}
	}
	if parent == nil || len(parent.Keys) == 0 {
		return fieldpath.PathElement{Value: new(value.NewValueInterface(child))}
	}
	var keys value.FieldList
	for _, key := range parent.Keys {
		if v := key.Of(child); v != nil {
			keys = append(keys, value.Field{Name: key.Name, Value: value.NewValueInterface(v)})
		}
	}
	keys.Sort()
	return fieldpath.PathElement{Key: &keys}
}

// IsAtomic reports whether the value at path has no fields of its own.
func (d Document) IsAtomic(path tree.Path) bool {
	return d.Schema.At(path).IsAtomic(path.Get(d.Root))
}

// Extract returns the part of the document that a set names, with the merge keys of its list items.
func (d Document) Extract(set *fieldpath.Set) tree.Object {
	d = d.Indexed()
	part := tree.Object{}
	for _, field := range Members(set) {
		path, found := d.Locate(field)
		if found && (d.IsAtomic(path) || tree.IsZero(path.Get(d.Root))) {
			path.Set(part, tree.Copy(path.Get(d.Root)))
			d.copyMergeKeys(path, part)
		}
	}
	// Set has padded the lists where items were skipped.
	var padding tree.Paths
	for _, path := range tree.Find(part, func(v any) bool { return v == nil }) {
		if path.Get(d.Root) != nil {
			padding = append(padding, path)
		}
	}
	padding.Delete(part)
	return part
}

func (d Document) copyMergeKeys(path tree.Path, part tree.Object) {
	for depth, step := range path {
		list := d.Schema.At(path[:depth])
		if _, isItem := step.(tree.Index); !isItem || list == nil {
			continue
		}
		for _, key := range list.Keys {
			place := path[:depth+1].Child(tree.Key(key.Name))
			if v := place.Get(d.Root); v != nil && !tree.Equal(v, key.Default) {
				place.Set(part, v)
			}
		}
	}
}
