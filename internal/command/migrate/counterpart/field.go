package counterpart

import (
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/tree"
)

// zeros are what the old provider gave for a field that an object lacks.
var zeros = map[reflect.Kind]string{
	reflect.String: `""`, reflect.Bool: "false", reflect.Int32: "0", reflect.Int64: "0", reflect.Map: "{}", reflect.Slice: "[]",
}

// serverFilled are the optional fields of metadata and spec that an object has all the same.
var serverFilled = []string{"clusterIP", "generation", "name", "namespace", "resourceVersion", "type", "uid"}

// framedDepth is how deep an object has a null for each field that it lacks.
const framedDepth = 2

// readField reads a field of the live object, with the type that the old provider gave it. isListed means
// that object_fields will name the field, which is then null if the object lacks it.
func readField(r route, isListed bool) reading {
	read := reading{used: r.used, steps: r.steps, field: r.path}
	switch zero := r.zero(); {
	case r.last.goType == bytesType:
		read.wrap = around("base64decode(", ")")
	case r.last.element() == intOrStringType || slices.Contains(numbersAsText, r.argument):
		read.wrap = around("tostring(", ")")
	case zero == "":
	case r.mayLackKey() && !isListed:
		read.steps, read.field = r.steps[:len(r.steps)-1], r.path[:len(r.path)-1]
		read.wrap = around("lookup(", ", "+hcltext.Quote(r.last.key)+", "+zero+")")
		if _, isKey := read.field[len(read.field)-1].(tree.Key); !isKey {
			read.field = read.field[:len(read.field)-1]
		}
	case zero == `""`: // coalesce refuses an empty text.
		read.wrap = func(value string) string { return "(" + hcltext.If(value+" != null", value, zero) + ")" }
	default:
		read.wrap = around("coalesce(", ", "+zero+")")
	}
	return read
}

// mayLackKey reports whether the object may not even have a null for the field.
func (r route) mayLackKey() bool {
	return len(r.path) > framedDepth && r.given == nil && r.zero() != ""
}

// zero returns what the old provider gave if the object lacked the field. It is empty if the object has the field.
func (r route) zero() string {
	isZero := func(v cty.Value) bool { return isUnset(v) || v.RawEquals(cty.Zero) }
	isGiven := r.given != nil && !mayBeNull(r.given) && !anyValue(r.given, isZero)
	isFilled := slices.Contains(serverFilled, r.last.key) && (len(r.path) <= framedDepth || r.argument.owner == metadataType)
	if isGiven || isFilled || r.hasKey || !r.last.isOptional {
		return ""
	}
	if r.last.isList() {
		return zeros[reflect.Slice]
	}
	return zeros[r.last.element().Kind()]
}
