package morph

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// scalars says, for each type, what it is called and how a scalar's text converts to it.
var scalars = map[openapi.Type]struct {
	name string
	from func(text string, original any) (any, bool)
}{
	openapi.Object:      {name: "an object"},
	openapi.List:        {name: "a list"},
	openapi.String:      {"a string", func(text string, _ any) (any, bool) { return text, true }},
	openapi.Base64:      {"base64 text, as base64encode() gives", toBase64},
	openapi.Boolean:     {"true or false", func(text string, _ any) (any, bool) { return text == "true", text == "true" || text == "false" }},
	openapi.Number:      {"a number", toNumber},
	openapi.Integer:     {"a whole number", toInteger},
	openapi.IntOrString: {"a whole number or a string", toIntOrString},
	openapi.Quantity:    {`a quantity such as 2 or "500m"`, toQuantity},
}

// convert gives a scalar another type, as Terraform does for its own arguments.
func convert(v any, to openapi.Type) (any, bool) {
	text, isScalar := tree.ScalarText(v)
	if !isScalar || scalars[to].from == nil {
		return nil, false
	}
	return scalars[to].from(text, v)
}

// mismatch quotes no value but a number, since any other may be a secret.
func mismatch(v any, wanted openapi.Type) string {
	if text, _ := v.(string); wanted == openapi.Integer && leadingZero.MatchString(text) {
		return ambiguous(text)
	}
	if tree.IsScalar(v) && scalars[wanted].from != nil {
		return fmt.Sprintf("this must be %s, and the value given does not read as that", scalars[wanted].name)
	}
	return fmt.Sprintf("this must be %s, not %s", scalars[wanted].name, tree.Describe(v))
}

func toBase64(text string, _ any) (any, bool) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if string(decoded) == Placeholder {
		// Someone has wrapped it in base64encode(), as they would a real value.
		return Placeholder, true
	}
	return text, err == nil
}

// decimal bounds the exponent, since exact arithmetic on 1e999999999 would not end.
var decimal = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d{1,3})?$`)

func toNumber(text string, _ any) (any, bool) {
	if !decimal.MatchString(text) {
		return nil, false
	}
	return tree.Number(json.Number(text)), true
}

// leadingZero matches what may be meant as octal, as a file mode is in hashicorp/kubernetes's typed resources.
var leadingZero = regexp.MustCompile(`^-?0\d+$`)

func toInteger(text string, original any) (any, bool) {
	number, _ := toNumber(text, original)
	n, whole := number.(int64)
	return n, whole && !leadingZero.MatchString(text)
}

// ambiguous gives the numbers that a text with a leading zero may stand for.
func ambiguous(text string) string {
	const fault = "this must be a whole number, and text with a leading zero may be octal or decimal. "
	decimal, _ := strconv.ParseInt(text, 10, 64)
	if octal, err := strconv.ParseInt(text, 8, 64); err == nil && octal != decimal {
		return fmt.Sprintf(fault+"For the octal number, as in a file mode, write %d, or parseint(TEXT, 8). For the decimal one, write %d", octal, decimal)
	}
	return fmt.Sprintf(fault+"Write %d", decimal)
}

// toIntOrString makes a number of digits: "8080" as a string would be the name of a port.
func toIntOrString(text string, original any) (any, bool) {
	if n, err := strconv.ParseInt(text, 10, 32); err == nil && strconv.FormatInt(n, 10) == text {
		return n, true
	}
	return toQuantity(text, original)
}

// toQuantity keeps what was written, but for a fraction, which a CRD admits only as a string.
func toQuantity(text string, original any) (any, bool) {
	switch original.(type) {
	case int64:
		return original, true
	case bool:
		return nil, false
	}
	return text, true
}

// isQuantity reads a value with the server's own decoder, whose error names no field.
func isQuantity(v any) bool {
	data, err := json.Marshal(v)
	return err == nil && new(resource.Quantity).UnmarshalJSON(data) == nil
}

// notAQuantity puts the value in quotes, where a report hides it if its field is sensitive.
func notAQuantity(v any) string {
	return fmt.Sprintf(`%q is not a quantity. Write a number, directly followed by a suffix such as m, k, M, G, Ki, Mi or Gi if it needs one`, v)
}
