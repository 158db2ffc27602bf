package forecast

import (
	"maps"
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Selection is the value of object_fields. Nil selects all but free text.
type Selection tree.Paths

// always is what every selection holds.
var always = append(slices.Clone(identityPaths), kinds.UIDPath)

// Reaches reports whether a selection names a path, or something inside it.
func (s Selection) Reaches(path tree.Path) bool { return tree.Paths(s).Overlap(path) }

// Equal reports whether two selections name the same paths in the same order.
func (s Selection) Equal(other Selection) bool {
	return (s == nil) == (other == nil) && slices.EqualFunc(s, other, slices.Equal)
}

// Of returns the selected part of a shaped object. Each selected field is there,
// as null if need be, so that a plan knows the keys before it knows the values.
func (s Selection) Of(shaped tree.Object) tree.Object {
	if s == nil {
		return shaped
	}
	picked, _ := pick(shaped, slices.Concat(always, tree.Paths(s))).(tree.Object)
	return picked
}

func pick(v any, paths tree.Paths) any {
	if slices.ContainsFunc(paths, func(path tree.Path) bool { return len(path) == 0 }) {
		return v
	}
	switch v := v.(type) {
	case []any:
		picked := make([]any, len(v))
		for i, item := range v {
			if below := below(paths, tree.Index(i)); len(below) > 0 {
				picked[i] = pick(item, below)
			}
		}
		return picked
	case tree.Object:
		return pickFields(v, paths, nil)
	}
	var inside any
	if tree.IsUnknown(v) {
		inside = v
	}
	if slices.ContainsFunc(paths, func(path tree.Path) bool { _, isKey := path[0].(tree.Key); return !isKey }) {
		// How many items there are is not known, or there are none.
		return inside
	}
	return pickFields(nil, paths, inside)
}

// pickFields returns the selected fields of an object. A field that the object lacks gets the value
// absent.
func pickFields(object tree.Object, paths tree.Paths, absent any) tree.Object {
	var keys []string
	for _, path := range paths {
		switch step := path[0].(type) {
		case tree.Key:
			keys = append(keys, string(step))
		case tree.Every:
			keys = append(keys, tree.Keys(object)...)
		}
	}
	picked := tree.Object{}
	for _, key := range keys {
		v, present := object[key]
		if !present {
			v = absent
		}
		picked[key] = pick(v, below(paths, tree.Key(key)))
	}
	return picked
}

// below returns the rest of the paths that begin with a step.
func below(paths tree.Paths, step tree.Step) tree.Paths {
	var rest tree.Paths
	for _, path := range paths {
		if path[0] == step || path[0] == (tree.Every{}) {
			rest = append(rest, path[1:])
		}
	}
	return rest
}

// Rebase takes a forecast that was made from the live object, and gives the fields that it leaves
// unchanged their values from state. The live object may differ between the two plans, and state
// cannot. base holds the outputs of the live object before the change.
func Rebase(planned, base, prior Outputs) Outputs {
	return Outputs{
		Object:          rebase(planned.Object, base.Object, prior.Object),
		SensitiveObject: rebase(planned.SensitiveObject, base.SensitiveObject, prior.SensitiveObject),
	}
}

func rebase(planned, base, prior any) any {
	if tree.Equal(planned, base) {
		return prior
	}
	plannedObject, isObject := planned.(tree.Object)
	baseObject, _ := base.(tree.Object)
	if priorObject, both := prior.(tree.Object); isObject && both {
		return rebaseFields(plannedObject, baseObject, priorObject)
	}
	plannedList, isList := planned.([]any)
	baseList, _ := base.([]any)
	priorList, _ := prior.([]any)
	if !isList || len(plannedList) != len(baseList) || len(plannedList) != len(priorList) {
		return tree.Unknown{}
	}
	rebased := make([]any, len(plannedList))
	for i := range rebased {
		rebased[i] = rebase(plannedList[i], baseList[i], priorList[i])
	}
	return rebased
}

func rebaseFields(planned, base, prior tree.Object) tree.Object {
	rebased := maps.Clone(prior)
	for key := range base {
		if _, stays := planned[key]; !stays {
			delete(rebased, key)
		}
	}
	for key, value := range planned {
		if !tree.Equal(value, base[key]) {
			rebased[key] = rebase(value, base[key], prior[key])
		}
	}
	return rebased
}
