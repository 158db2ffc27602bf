package wait

import (
	"encoding/json"
	"fmt"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// longestValue bounds, in bytes, the values that a message quotes.
const longestValue = 200

// fieldGap asks for a value at the field's path. Where the path has [*], every
// value that it finds must match.
func (r Request) fieldGap(live tree.Object, field Field) gap {
	awaited := field.describe(r.hides(field.Path))
	places := field.Path.Expand(live)
	if _, ruledOut := r.Schema.RulesOut(field.Path); ruledOut && len(places) == 0 {
		return gap{awaited, "the kind's schema has no such field: check the path"}
	}
	if len(places) == 0 {
		return gap{awaited, "it is not set"}
	}
	for _, place := range places {
		if stale := staleAt(live, place); stale != "" {
			return gap{awaited, r.ifStatusIsShown(stale)}
		}
		if value := place.Get(live); !field.accepts(value) {
			return gap{awaited, "it is " + quote(value, r.hides(place))}
		}
	}
	return gap{}
}

// describe leaves out the pattern for a hidden field: it is likely the secret itself.
func (f Field) describe(hidden bool) string {
	switch {
	case f.Pattern == nil:
		return f.Path.String() + " to be set"
	case hidden:
		return f.Path.String() + " to match its pattern"
	}
	return fmt.Sprintf("%s to match %#q", f.Path, f.Pattern)
}

// accepts takes an empty object or list for no value: the server fills in
// status.loadBalancer = {} long before there is an address.
func (f Field) accepts(value any) bool {
	if f.Pattern == nil {
		return tree.IsScalar(value) || !tree.IsZero(value)
	}
	return f.Pattern.MatchString(textOf(value))
}

// textOf returns a scalar as text, and an object or list as JSON.
func textOf(value any) string {
	if text, isScalar := tree.ScalarText(value); isScalar {
		return text
	}
	encoded, _ := json.Marshal(value) //nolint:errchkjson // It was decoded from JSON.
	return string(encoded)
}

// quote shows a value whole or not at all, as the report would not recognise part of a secret.
func quote(value any, hidden bool) string {
	text := textOf(value)
	switch {
	case hidden:
		return report.Hidden
	case len(text) > longestValue:
		return tree.Describe(value) + " too long to show"
	}
	return fmt.Sprintf("%#q", text)
}
