package counterpart

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
)

func anyValue(e *source.Expr, holds func(cty.Value) bool) bool {
	return e != nil && slices.ContainsFunc(e.Values(), holds)
}

func allValues(e *source.Expr, holds func(cty.Value) bool) bool {
	return !anyValue(e, func(v cty.Value) bool { return !holds(v) })
}

// surely is allValues for an expression that has some.
func surely(e *source.Expr, holds func(cty.Value) bool) bool {
	return anyValue(e, holds) && allValues(e, holds)
}

// textWhere returns a test for known texts.
func textWhere(holds func(string) bool) func(cty.Value) bool {
	return func(v cty.Value) bool {
		text, isText := source.TextOf(v)
		return isText && holds(text)
	}
}

func isEmptyText(v cty.Value) bool { return v.RawEquals(cty.StringVal("")) }

func isUnset(v cty.Value) bool {
	text, isText := source.TextOf(v)
	return v.IsNull() || isText && (text == "" || text == "false") || v.IsKnown() && v.CanIterateElements() && v.LengthInt() == 0
}

// isText reports whether a value is a string, or holds nothing but strings and no null.
func isText(v cty.Value) bool {
	switch t := v.Type(); {
	case v.IsKnown() && !v.IsNull() && v.CanIterateElements() && slices.ContainsFunc(v.AsValueSlice(), cty.Value.IsNull):
		return false
	case t.IsMapType():
		return t.ElementType() == cty.String
	case t.IsObjectType():
		for _, attribute := range t.AttributeTypes() {
			if attribute != cty.String {
				return false
			}
		}
		return true
	default:
		return t == cty.String
	}
}

// isName reports whether an expression reads the name or the namespace of another object, which is never empty.
func isName(e *source.Expr) bool {
	return strings.HasSuffix(e.Text(), ".object.metadata.name") || strings.HasSuffix(e.Text(), ".object.metadata.namespace")
}

// mayBeNull reports whether anything in the files suggests that an expression is ever null.
func mayBeNull(e *source.Expr) bool {
	if _, isTemplate := e.Node.(*hclsyntax.TemplateExpr); isTemplate || isName(e) {
		return false
	}
	// The attributes of what a loop goes through may be optional.
	isOptional := (strings.Contains(e.Compact(), ".value.") || strings.Contains(e.Compact(), ".value[")) && !surely(e, cty.Value.IsKnown)
	return isOptional || e.Spells(cty.Value.IsNull) || anyValue(e, cty.Value.IsNull)
}

// orDefault returns an expression that gives a fallback in the place of null, as a default in a schema does.
func orDefault(e *source.Expr, fallback string) string {
	switch {
	case e == nil || e.Is("null"):
		return fallback
	case !mayBeNull(e):
		return e.Text()
	}
	return hcltext.Call("coalesce", e.Text(), fallback)
}

// choose returns a conditional, or one of its results if the condition is a literal.
func choose(condition, then, otherwise string) string {
	switch {
	case condition == "true" || condition == `"true"` || then == otherwise:
		return then
	case condition == "false" || condition == `"false"`:
		return otherwise
	case then == "true" && otherwise == "false":
		return condition
	case then == "true":
		return hcltext.Operand(condition) + " || " + hcltext.Operand(otherwise)
	case otherwise == "false":
		return hcltext.Operand(condition) + " && " + hcltext.Operand(then)
	}
	if strings.Contains(condition, " ? ") {
		condition = hcltext.Operand(condition)
	}
	return hcltext.If(condition, then, otherwise)
}

// equals returns the condition that an argument has a text, as a literal if the argument is absent or one.
func equals(e *source.Expr, text string) string {
	if given, isLiteral := e.Literal(); isLiteral && given == text {
		return "true"
	} else if isLiteral || e == nil {
		return "false"
	}
	return hcltext.Operand(e.Text()) + " == " + hcltext.Quote(text)
}

// setUnless returns an argument, or none if its value is the one that goes without saying.
func setUnless(implied, name, value string) []hcltext.Item {
	if value == implied {
		return nil
	}
	return []hcltext.Item{hcltext.Set(name, value)}
}

// A sequence is a list of items and of other lists.
type sequence struct {
	lists, items []hcltext.Item
}

func (s *sequence) addList(list hcltext.Item) {
	s.flush()
	s.lists = append(s.lists, list)
}

func (s *sequence) flush() {
	if s.items != nil {
		s.lists, s.items = append(s.lists, hcltext.Item{Text: hcltext.List(s.items...)}), nil
	}
}

func (s *sequence) text() string {
	switch s.flush(); {
	case len(s.lists) == 0:
		return "[]"
	case len(s.lists) == 1 && strings.Join(s.lists[0].Above, "")+s.lists[0].Beside == "":
		return s.lists[0].Text
	}
	return hcltext.Spread("concat", s.lists...)
}

// addBlock adds what a block stands for: one item, or a list of them if it is dynamic. The item is asked for once the
// loop's symbols are in place.
func (s *sequence) addBlock(block *source.Entry, item func() string) {
	if block.ForEach == nil {
		s.items = append(s.items, block.With(item()))
		return
	}
	head, _ := block.Loop()
	s.addList(block.With("[" + head + " : " + item() + "]"))
}
