// Package tree is the vocabulary that every other package shares: JSON values
// held as plain Go values, and paths into them.
//
// A value is nil, a bool, a string, a number, a []any, an [Object] or
// [Unknown]. A number is an int64 or a float64, as in apimachinery's
// unstructured objects, or a json.Number where neither would hold it exactly.
package tree

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strconv"
)

// Object is a JSON object.
type Object = map[string]any

// Unknown stands for a value that Terraform learns only during apply.
type Unknown struct{}

// IsUnknown reports whether v itself is unknown.
func IsUnknown(v any) bool {
	_, unknown := v.(Unknown)
	return unknown
}

// HasUnknown reports whether v or any part of it is unknown.
func HasUnknown(v any) bool { return contains(v, IsUnknown) }

// contains reports whether v or any part of it matches.
func contains(v any, match func(v any) bool) bool {
	switch v := v.(type) {
	case Object:
		for _, child := range v {
			if contains(child, match) {
				return true
			}
		}
	case []any:
		for _, child := range v {
			if contains(child, match) {
				return true
			}
		}
	}
	return match(v)
}

// Equal reports whether a and b are the same JSON. An unknown value equals
// nothing, not even itself.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case Object:
		b, ok := b.(Object)
		return ok && maps.EqualFunc(a, b, Equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case int64:
		if b, both := b.(int64); both {
			return a == b
		}
		return sameNumber(a, b)
	case float64, json.Number:
		return a == b || sameNumber(a, b)
	case Unknown:
		return false
	}
	return a == b
}

func sameNumber(a, b any) bool {
	textA, _ := NumberText(a)
	textB, isNumber := NumberText(b)
	if !isNumber {
		return false
	}
	exactA, okA := new(big.Rat).SetString(textA)
	exactB, okB := new(big.Rat).SetString(textB)
	return okA && okB && exactA.Cmp(exactB) == 0
}

// NumberText returns the shortest decimal text of v, if v is a number.
func NumberText(v any) (string, bool) {
	switch v := v.(type) {
	case int64:
		return strconv.FormatInt(v, 10), true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	case json.Number:
		return v.String(), true
	}
	return "", false
}

// Number returns the narrowest value that holds a JSON number exactly.
func Number(text json.Number) any {
	if n, err := text.Int64(); err == nil {
		return n
	}
	f, err := text.Float64()
	switch {
	case err != nil || !sameNumber(f, text):
		return text
	case sameNumber(int64(f), text):
		return int64(f)
	}
	return f
}

// ScalarText returns a string, number or bool as text.
func ScalarText(v any) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case bool:
		return strconv.FormatBool(v), true
	}
	return NumberText(v)
}

// IsZero reports whether v is one of the values that Go's omitempty drops.
func IsZero(v any) bool {
	switch v := v.(type) {
	case Object:
		return len(v) == 0
	case []any:
		return len(v) == 0
	}
	return v == nil || v == "" || v == false || Equal(v, int64(0))
}

// Describe names the type of v for a message, without giving its value away.
func Describe(v any) string {
	switch v.(type) {
	case nil:
		return "null"
	case Object:
		return "an object"
	case []any:
		return "a list"
	case string:
		return "a string"
	case bool:
		return "a bool"
	case Unknown:
		return "an unknown value"
	}
	return "a number"
}

// Keys returns the keys of an object in order, so that walks are repeatable.
func Keys(object Object) []string {
	return slices.Sorted(maps.Keys(object))
}

// Copy returns a deep copy of v.
func Copy[T any](v T) T {
	copied, _ := rebuild(v, false).(T)
	return copied
}

// WithoutNulls returns a deep copy of v whose objects have no null entries.
func WithoutNulls[T any](v T) T {
	copied, _ := rebuild(v, true).(T)
	return copied
}

func rebuild(v any, dropNulls bool) any {
	switch v := v.(type) {
	case Object:
		if v == nil {
			return v
		}
		object := make(Object, len(v))
		for key, child := range v {
			if child != nil || !dropNulls {
				object[key] = rebuild(child, dropNulls)
			}
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, child := range v {
			list[i] = rebuild(child, dropNulls)
		}
		return list
	}
	return v
}
