package counterpart

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
	"terraform-provider-kubernetes/internal/tree"
)

// scalar returns the member for an argument, which sends what the old provider sent.
func (d *draft) scalar(p place, f field, entry *source.Entry) hcltext.Item {
	arg, key, given := argument{p.goType, entry.Name}, f.key, entry.Value
	value, isSecret := given.Text(), p.kind == "Secret" && len(p.path) == 0 && f.goType.Kind() == reflect.Map
	applying := fallbacksAt(p)
	switch at := slices.IndexFunc(applying, func(f fallback) bool { return f.argument == arg }); {
	case at >= 0 && key == "namespace" && !p.isTopMetadata() && mayBeNull(given): // coalesce would replace an empty text too.
		value = hcltext.If(hcltext.Operand(value)+" != null", value, applying[at].value)
	case at >= 0:
		value = orDefault(given, applying[at].value)
	case given.Is("null"):
	case f.isMode():
		value = octal(given)
	case f.goType == bytesType:
		value = unlessNull(given, hcltext.Call("base64encode", value))
	case leftOutIf[arg] != "":
		value = without(given, leftOutIf[arg])
	case f.goType.Kind() == reflect.Pointer && mayBeEmpty(f, given):
		value = without(given, `""`)
	case key == "stringData" && d.computed.Overlap(secretData):
		// Once the Secret has moved, state has its values under data, and ignore_changes compares like with like.
		key, value = "data", unlessNull(given, "{ for key, value in "+value+" : key => base64encode(value) if value != null }")
	}
	if d.ignoresKeyOf(p.path.Child(tree.Key(key))) {
		value = hcltext.Call("tomap", value) // Terraform would ignore all of an object.
	}
	if isSecret && !strings.HasPrefix(value, "sensitive(") {
		value = hcltext.Call("sensitive", value)
	}
	if value = onlyIfSent(p, arg, value); value == "null" && !given.Is("null") {
		return dropped(entry, "hashicorp/kubernetes did not send it")
	}
	return entry.Set(key, value)
}

var secretData = tree.At("data")

// ignoresKeyOf reports whether ignore_changes names single keys of a map.
func (d *draft) ignoresKeyOf(path tree.Path) bool {
	return slices.ContainsFunc(d.computed, func(ignored tree.Path) bool {
		_, endsInKey := ignored[len(ignored)-1].(tree.Key)
		return endsInKey && len(ignored) == len(path)+1 && path.Covers(ignored)
	})
}

// absentFallbacks returns members for the defaults of the arguments that a block leaves out.
func absentFallbacks(p place) (members []hcltext.Item) {
	for _, absent := range fallbacksAt(p) {
		if f, _ := fieldOf(p.goType, absent.name); p.body.Get(absent.name) == nil {
			members = append(members, setUnless("null", f.key, onlyIfSent(p, absent.argument, absent.value))...)
		}
	}
	return members
}

func onlyIfSent(p place, arg argument, value string) string {
	if other, depends := sentOnlyIf[arg]; depends {
		return choose(equals(p.body.Value(other.name), other.value), value, "null")
	}
	return value
}

// mayBeEmpty reports whether anything in the files suggests an empty text for a field that refuses one.
// The old provider took some numbers as text, just so that they could be empty.
func mayBeEmpty(f field, given *source.Expr) bool {
	if f.element() == reflect.TypeFor[string]() || f.element().Kind() == reflect.Bool {
		return false
	}
	isNumber := f.element().Kind() == reflect.Int32 || f.element().Kind() == reflect.Int64
	return given.Spells(isEmptyText) ||
		anyValue(given, func(v cty.Value) bool { return isEmptyText(v) || isNumber && v.Type() == cty.String })
}

// without returns an expression that is null where the given one is the empty value, which is 0, false or "".
func without(given *source.Expr, empty string) string {
	text, isLiteral := given.Literal()
	_, isTemplate := given.Node.(*hclsyntax.TemplateExpr)
	isNumber := func(v cty.Value) bool { return v.Type() == cty.Number }
	switch {
	case isLiteral && text == strings.Trim(empty, `"`):
		return "null"
	case isLiteral || isTemplate || empty == `""` && (surely(given, isNumber) || isName(given)):
		return given.Text()
	case empty == `""` && strings.ContainsAny(given.Text(), "( "): // It is too long to be said twice.
		return "one(compact([" + given.Text() + "]))"
	}
	return hcltext.If(hcltext.Operand(given.Text())+" != "+empty, given.Text(), "null")
}

// unlessNull guards a conversion that would fail on null.
func unlessNull(given *source.Expr, converted string) string {
	if !mayBeNull(given) {
		return converted
	}
	return hcltext.If(hcltext.Operand(given.Text())+" != null", converted, "null")
}

// octal turns the text of a file's mode into the number that Kubernetes takes.
func octal(given *source.Expr) string {
	if text, isLiteral := given.Literal(); isLiteral && text == "" {
		return "null"
	} else if isLiteral {
		return hcltext.Call("parseint", hcltext.Quote(text), "8")
	}
	return "one([for mode in compact([" + given.Text() + "]) : parseint(mode, 8)])"
}
