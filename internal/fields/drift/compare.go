// Package drift compares what a manifest declares with what the cluster holds,
// and with what an earlier manifest declared. It is pure.
package drift

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/openapi"
)

// A Difference is a place where a live object is not as declared.
type Difference struct {
	// Path leads into the declared manifest.
	Path tree.Path
	// Declared is nil for a field that was added inside an atomic value.
	Declared any
	// Live is nil for a field or item that the object lacks.
	Live any
	// Lacking is then the outermost place on Path that it lacks.
	Lacking tree.Path
}

// Edit returns the edit that makes the manifest say what is live.
func (d Difference) Edit() tree.Edit {
	if d.Live == nil {
		return tree.Edit{Path: d.Lacking}
	}
	return tree.Edit{Path: d.Path, Value: d.Live}
}

// Compare returns the differences between a fitted manifest and a live object.
// Fields and list items that the manifest does not hold are other managers'
// business, except inside an atomic value, which an apply would replace.
func Compare(declared, live tree.Object, schema *openapi.Schema) []Difference {
	var c comparison
	c.object(declared, live, place{schema: schema})
	return c.found
}

type comparison struct{ found []Difference }

// A place is where a comparison stands. Its path is scratch space.
type place struct {
	path   tree.Path
	schema *openapi.Schema
	// atomic is set inside a value that an apply replaces whole.
	atomic bool
	// lackingDepth is the length of the outermost path that is not live, or zero.
	lackingDepth int
}

func (p place) child(step tree.Step) place {
	p.path = append(p.path, step)
	p.schema = p.schema.Child(step)
	return p
}

func (c *comparison) value(declared, live any, at place) {
	if declared == nil || declared == morph.Placeholder && live != nil {
		return
	}
	if live == nil && at.lackingDepth == 0 {
		at.lackingDepth = len(at.path)
	}
	if !at.atomic && at.schema.IsAtomic(declared) {
		// This spares the walk through a CRD's schemas, which lie in one atomic list.
		if at.atomic = true; tree.Equal(declared, live) {
			return
		}
	}
	// What is lacking is compared leaf by leaf, so that a difference stays the
	// same when another manager brings its parent into being.
	descend := live == nil && !tree.IsZero(declared)
	switch declared := declared.(type) {
	case tree.Object:
		if live, isObject := live.(tree.Object); isObject || descend {
			c.object(declared, live, at)
			return
		}
	case []any:
		if live, isList := live.([]any); (isList || descend) && c.list(declared, live, at) {
			return
		}
	default:
		if SameScalar(declared, live, at.schema) {
			return
		}
	}
	c.add(declared, live, at)
}

func (c *comparison) object(declared, live tree.Object, at place) {
	for _, key := range tree.Keys(declared) {
		if v, isPresent := live[key]; !isPresent || v != nil || declared[key] != (tree.Null{}) {
			c.value(declared[key], v, at.child(tree.Key(key)))
		}
	}
	if !at.atomic {
		return
	}
	for _, key := range tree.Keys(live) {
		if declared[key] == nil && live[key] != nil {
			c.add(nil, live[key], at.child(tree.Key(key)))
		}
	}
}

// list reports false if the two can only be compared whole.
func (c *comparison) list(declared, live []any, at place) bool {
	whole := at.atomic && countItems(declared) != countItems(live)
	if whole {
		return false
	}
	for i, pair := range at.schema.Pair(declared, live) {
		item := at.child(tree.Index(i))
		if pair != openapi.Unpaired {
			c.value(declared[i], live[pair], item)
		} else if declared[i] != nil {
			c.add(declared[i], nil, item)
		}
	}
	return true
}

func countItems(list []any) int {
	return len(slices.DeleteFunc(slices.Clone(list), func(item any) bool { return item == nil }))
}

func (c *comparison) add(declared, live any, at place) {
	difference := Difference{Path: slices.Clone(at.path), Declared: declared, Live: live}
	if live == nil {
		difference.Lacking = difference.Path
		if at.lackingDepth > 0 {
			difference.Lacking = slices.Clone(at.path[:at.lackingDepth])
		}
	}
	c.found = append(c.found, difference)
}

// SameScalar reports whether two values of a schema are equal, and knows that 2000m is 2.
func SameScalar(a, b any, schema *openapi.Schema) bool {
	if tree.Equal(a, b) {
		return true
	}
	if !schema.Is(openapi.Quantity) {
		return false
	}
	x, isQuantity := quantity(a)
	y, both := quantity(b)
	return isQuantity && both && x.Equal(y)
}

func quantity(v any) (resource.Quantity, bool) {
	text, _ := tree.ScalarText(v)
	parsed, err := resource.ParseQuantity(text)
	return parsed, err == nil
}
