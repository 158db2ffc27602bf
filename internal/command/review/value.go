package review

import (
	"fmt"

	kjson "sigs.k8s.io/json"

	"terraform-provider-kubernetes/internal/tree"
)

// before returns an attribute's value in state, secrets included.
func (r resourceChange) before(name string) any { return decode(r.Change.Before[name]) }

// after returns an attribute's planned value, secrets included, and with [tree.Unknown] where it is due.
func (r resourceChange) after(name string) any {
	unknowns := markOf(r.Change.AfterUnknown, name)
	return marked(decode(r.Change.After[name]), unknowns, func(any) any { return tree.Unknown{} })
}

// hidden returns a value of an attribute with a secret at each place that is sensitive before or after.
func (r resourceChange) hidden(name string, v any) any {
	for _, marks := range []any{r.Change.BeforeSensitive, r.Change.AfterSensitive} {
		v = marked(v, markOf(marks, name), hide)
	}
	return v
}

// decode returns nil for what is not JSON.
func decode(text []byte) any {
	var v any
	if kjson.UnmarshalCaseSensitivePreserveInts(text, &v) != nil {
		return nil
	}
	return v
}

func markOf(marks any, name string) any {
	if marks == true {
		return true
	}
	return tree.At(name).Get(marks)
}

// marked returns v with mark's result at each place where marks has true. It may change v. A value
// that has another shape than its marks is marked whole.
func marked(v, marks any, mark func(any) any) any {
	boxed := tree.Object{"": v}
	for _, path := range tree.Find(marks, func(v any) bool { return v == true }) {
		place := tree.At("")
		for _, step := range path {
			if !canHold(place.Get(boxed), step) {
				break
			}
			place = append(place, step)
		}
		if value := mark(place.Get(boxed)); value != nil {
			place.Set(boxed, value)
		}
	}
	return boxed[""]
}

func canHold(parent any, step tree.Step) bool {
	_, isKey := step.(tree.Key)
	switch parent.(type) {
	case tree.Object:
		return isKey
	case []any:
		return !isKey
	}
	return parent == nil
}

// A secret stands for a value that may be compared, and never printed.
type secret struct{ text string }

func hide(v any) any {
	switch {
	case v == nil || isSecret(v):
		return v
	case tree.HasUnknown(v):
		return secret{text: unknownText}
	}
	return secret{text: fmt.Sprintf("%#v", v)}
}

func isSecret(v any) bool {
	_, is := v.(secret)
	return is
}
