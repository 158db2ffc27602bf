package morph

import (
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// framed are the places whose keys every plan of one change must agree on,
// however little it knows: Terraform freezes the keys of a planned object.
var framed = tree.Paths{nil, tree.At("metadata")}

// Frame gives a shaped object a key for each that the fitted manifest has at
// the top level and in metadata.
func Frame(shaped, fitted tree.Object) {
	for _, parent := range framed {
		object, _ := parent.Get(shaped).(tree.Object)
		declared, _ := parent.Get(fitted).(tree.Object)
		for key := range declared {
			if _, present := object[key]; object != nil && !present {
				object[key] = nil
			}
		}
	}
}

// Obscure turns everything in a framed object unknown but the given places,
// which lie at the top level or in metadata.
func Obscure(shaped tree.Object, known tree.Paths) {
	for _, parent := range framed {
		object, _ := parent.Get(shaped).(tree.Object)
		for key := range object {
			if !known.Overlap(parent.Child(tree.Key(key))) {
				object[key] = tree.Unknown{}
			}
		}
	}
}

// Unsettle turns the place at path unknown or, if the way there ends early,
// the place where it ends. It never widens the frame.
func Unsettle(shaped tree.Object, path tree.Path) {
	for depth := 1; depth <= len(path); depth++ {
		parent, place := path[:depth-1], path[:depth]
		if !hasRoom(parent.Get(shaped), path[depth-1], framed.Contain(parent)) {
			if !framed.Contain(parent) {
				parent.Set(shaped, tree.Unknown{})
			}
			return
		}
		if depth == len(path) || tree.Len(place.Get(shaped)) == 0 {
			place.Set(shaped, tree.Unknown{})
			return
		}
	}
}

func hasRoom(parent any, step tree.Step, frozen bool) bool {
	switch step := step.(type) {
	case tree.Key:
		object, isObject := parent.(tree.Object)
		_, present := object[string(step)]
		return present || isObject && !frozen
	case tree.Index:
		list, _ := parent.([]any)
		return int(step) < len(list)
	}
	return false
}

// Withdraw plans the removal of the place at path. An entry of a map simply
// goes. A named field turns unknown, since a default may take its place.
func Withdraw(shaped tree.Object, path tree.Path, schema *openapi.Schema) {
	parent := path[:len(path)-1]
	key, isKey := path[len(path)-1].(tree.Key)
	siblings, _ := parent.Get(shaped).(tree.Object)
	switch {
	case path.Get(shaped) == nil:
	case !isKey:
		Unsettle(shaped, parent)
	case schema.At(parent).Names(string(key)) || framed.Contain(parent):
		Unsettle(shaped, path)
	case len(siblings) == 1:
		// The server may drop an emptied map, or keep it.
		Unsettle(shaped, parent)
	default:
		delete(siblings, string(key))
	}
}

// Fill returns planned with the values of actual for its unknowns. All that
// was known stays as planned, as Terraform demands; the next refresh brings in
// what others changed meanwhile.
func Fill(planned any, actual tree.Object, schema *openapi.Schema) tree.Object {
	filled, isObject := tree.Copy(planned).(tree.Object)
	if !isObject {
		return actual
	}
	answer := schema.Translator(planned, actual)
	for _, path := range tree.Find(planned, tree.IsUnknown) {
		path.Set(filled, answer.Lookup(path))
	}
	return filled
}
