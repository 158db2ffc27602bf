package crd

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"terraform-provider-kubernetes/internal/tree"
)

// A violation is a rule that an object breaks. Unlike the server's errors, it holds no value.
type violation struct {
	path tree.Path
	rule string
	// A rule is either the schema's, with a class, or a CEL expression.
	class      field.ErrorType
	expression string
}

func compareViolations(a, b violation) int {
	return cmp.Or(cmp.Compare(a.path.String(), b.path.String()), cmp.Compare(a.rule, b.rule))
}

// resembles holds for a field that is over one limit and then over another.
func (v violation) resembles(other violation) bool {
	return v.class == other.class && v.expression == other.expression && slices.Equal(v.path, other.path)
}

// blocksCEL follows the server, which runs no rule on an object whose shape the rules cannot rely on.
func (v violation) blocksCEL() bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
	}, v.class)
}

// aroundRule matches the field's name before a rule, and the value after a type or format.
var aroundRule = regexp.MustCompile(`(?s)^.*? in body (?:(must be of type [^\s:,]+).*|(.*))$`)

func schemaViolation(err *field.Error, object tree.Object) violation {
	place, rule := err.Field, aroundRule.ReplaceAllString(err.Detail, "$1$2")
	// A failed oneOf, anyOf, allOf or not has its field at the start of its text.
	if quoted, noPrefix := strconv.QuotedPrefix(rule); noPrefix == nil {
		place, _ = strconv.Unquote(quoted)
		rule = strings.TrimSpace(rule[len(quoted):])
	}
	switch err.Type {
	case field.ErrorTypeRequired:
		rule = "is required"
	case field.ErrorTypeDuplicate:
		rule = "repeats an earlier item"
	case field.ErrorTypeNotSupported:
		rule = "must be one of " + strings.TrimPrefix(rule, "supported values: ")
	}
	return violation{path: locate(place, object), rule: rule, class: err.Type}
}

// embeddedViolation has words of its own, because some of the server's quote the value.
func embeddedViolation(err *field.Error, object tree.Object) violation {
	found := schemaViolation(err, object)
	if err.Type != field.ErrorTypeRequired {
		found.rule = "is not valid in a Kubernetes object"
	}
	return found
}

// locate turns the server's name for a field into a path. The server does not
// quote keys, so only the value can tell where a key with a dot in it ends.
func locate(name string, value any) tree.Path {
	if name = strings.TrimPrefix(name, "."); name == "" || name == "<nil>" {
		return nil
	}
	var step tree.Step
	rest := name
	for _, candidate := range tree.Steps(value) {
		if after, matches := cutStep(name, candidate); matches && len(after) < len(rest) {
			step, rest = candidate, after
		}
	}
	if step == nil {
		// The field is missing.
		return tree.At(name)
	}
	return tree.Path{step}.Child(locate(rest, tree.Path{step}.Get(value))...)
}

func cutStep(name string, step tree.Step) (rest string, matches bool) {
	spellings := []string{tree.Path{step}.String()}
	if key, isKey := step.(tree.Key); isKey {
		spellings = []string{string(key), "[" + string(key) + "]", "['" + string(key) + "']"}
	}
	for _, spelling := range spellings {
		if rest, cut := strings.CutPrefix(name, spelling); cut && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			return rest, true
		}
	}
	return "", false
}
