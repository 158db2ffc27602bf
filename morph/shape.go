package morph

import (
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

var (
	// bookkeeping is left out of every object. kubectl's annotation repeats a Secret's values.
	bookkeeping = tree.Paths{kinds.ManagedFields, kinds.LastApplied, kinds.StampPath}

	// padded are the places whose named fields read as null when absent. Going
	// deeper would multiply the size of the state.
	padded = tree.Paths{nil, tree.At("metadata"), tree.At("spec")}
)

// Shape returns a live object as an attribute shows it: without bookkeeping and
// without the omitted places, and with nulls for the fields that the schema
// knows at the top level, in metadata and in spec.
func Shape(live tree.Object, schema *openapi.Schema, omitted tree.Paths) tree.Object {
	omitted = slices.Concat(omitted, bookkeeping)
	shaped := without(live, omitted)
	kinds.DropEmptyAnnotations(shaped)
	for _, parent := range padded {
		object, _ := parent.Get(shaped).(tree.Object)
		if object == nil {
			continue
		}
		for _, name := range schema.At(parent).FieldNames() {
			if _, present := object[name]; !present && !omitted.Cover(parent.Child(tree.Key(name))) {
				object[name] = nil
			}
		}
	}
	return shaped
}

func without(object tree.Object, patterns tree.Paths) tree.Object {
	var removals []tree.Edit
	for _, place := range expand(patterns, object) {
		removals = append(removals, tree.Edit{Path: place})
	}
	return tree.Edited(object, removals)
}

func expand(patterns tree.Paths, root any) tree.Paths {
	var places tree.Paths
	for _, pattern := range patterns {
		places = append(places, pattern.Expand(root)...)
	}
	return places
}

func isPadded(path tree.Path) bool {
	return slices.ContainsFunc(padded, func(parent tree.Path) bool {
		return len(path) == len(parent)+1 && parent.Covers(path)
	})
}

// Split moves the sensitive places of a shaped object into a second one of the
// same structure. That is nil if there are none, and unknown if any may be.
func Split(shaped tree.Object, patterns tree.Paths) (public tree.Object, sensitive any) {
	public, moved := tree.Copy(shaped), tree.Object{}
	places := expand(patterns, shaped)
	for _, place := range places {
		place.Set(moved, tree.Copy(place.Get(shaped)))
	}
	Blank(public, places)
	switch {
	case slices.ContainsFunc(tree.Find(shaped, tree.IsUnknown), patterns.Overlap):
		return public, tree.Unknown{}
	case len(moved) == 0:
		return public, nil
	}
	return public, moved
}

// Blank takes the values at the places out of a shaped object. A list item and
// a padded field leave a null, so that their neighbours read as before.
func Blank(shaped tree.Object, places tree.Paths) {
	for _, place := range places {
		_, isItem := place[len(place)-1].(tree.Index)
		switch {
		case place.Get(shaped) == nil:
		case isItem || isPadded(place):
			place.Set(shaped, nil)
		default:
			tree.Paths{place}.Delete(shaped)
		}
	}
}

// Join undoes [Split].
func Join(public, sensitive any) tree.Object {
	joined, _ := tree.Copy(public).(tree.Object)
	if joined == nil {
		return nil
	}
	for _, path := range tree.Find(sensitive, isLeaf) {
		path.Set(joined, tree.Copy(path.Get(sensitive)))
	}
	return joined
}

func isLeaf(v any) bool { return v != nil && tree.Len(v) == 0 }

// KeepNulls gives fresh the null fields of prior that it lacks. Apply has to
// answer a planned key with null where the server stores nothing; if a refresh
// then dropped the key, every output that holds the object would change.
func KeepNulls(fresh tree.Object, prior any) {
	for _, path := range tree.Find(prior, func(v any) bool { return v == nil }) {
		if len(path) == 0 {
			continue
		}
		key, isField := path[len(path)-1].(tree.Key)
		parent, _ := path[:len(path)-1].Get(fresh).(tree.Object)
		if _, present := parent[string(key)]; isField && parent != nil && !present {
			parent[string(key)] = nil
		}
	}
}
