// Package hcltext writes HCL as a person would. Its texts have no indentation until [Format] adds it.
//
// An expression that ends in a heredoc ends in a line break, since nothing may share a line with the end of one.
package hcltext

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// maxInline is the longest object, list or call, in bytes, that stays on one line.
const maxInline = 72

var (
	// bareKey is narrower than HCL's identifiers, whose letters depend on its version of Unicode.
	bareKey = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
	// keywords would read as something else: an object that starts with for is a loop.
	keywords = []string{"for", "null", "true", "false"}
)

// Quote returns the literal of a text.
func Quote(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}

// Key returns a key of an object, in quotes only where it needs them.
func Key(key string) string {
	if bareKey.MatchString(key) && !slices.Contains(keywords, key) {
		return key
	}
	return Quote(key)
}

// Format indents and aligns lines as terraform fmt does.
func Format(lines ...string) []byte {
	return hclwrite.Format([]byte(strings.Join(lines, "\n") + "\n"))
}

// Operand returns an expression in parentheses, if it needs them beside an operator.
func Operand(expression string) string {
	node, _ := hclsyntax.ParseExpression([]byte(expression), "", hcl.InitialPos)
	switch node.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr:
		return "(" + expression + ")"
	}
	if strings.HasSuffix(expression, "\n") {
		return "(" + expression + ")"
	}
	return expression
}

// If returns a conditional expression.
func If(condition, then, otherwise string) string {
	return condition + " ? " + Operand(then) + " : " + Operand(otherwise)
}

// Call returns the call of a function.
func Call(function string, arguments ...string) string {
	return function + "(" + strings.Join(arguments, ", ") + ")"
}

// An Item is an argument, a block, or a member of an object or a list, with the comments around it.
// One with no text is only its comments.
type Item struct {
	// Above has a comment in each string, or nothing for an empty line.
	Above  []string
	Text   string
	Beside string
}

// Set returns the item that gives a name a value.
func Set(name, value string) Item {
	return Item{Text: name + " = " + value}
}

// Spaced returns the item behind an empty line.
func (i Item) Spaced() Item {
	i.Above = append([]string{""}, i.Above...)
	return i
}

func (i Item) hasComments() bool {
	return i.Beside != "" || strings.Join(i.Above, "") != ""
}

// Block returns a block, with the empty lines that its items ask for.
func Block(header string, items ...Item) string {
	if body := lines(items, ""); body != "" {
		return header + " {\n" + body + "\n}"
	}
	return header + " {}"
}

// Object returns an object, on one line if it is short.
func Object(items ...Item) string {
	text, isInline := inline(items)
	switch {
	case !isInline:
		return "{\n" + lines(dense(items), "") + "\n}"
	case text == "":
		return "{}"
	}
	return "{ " + text + " }"
}

// List returns a list. A single item shares its first and last lines with the brackets.
func List(items ...Item) string {
	return enclose("[", items, "]")
}

// Spread returns a call whose arguments have comments, or may need a line each.
func Spread(function string, arguments ...Item) string {
	return enclose(function+"(", arguments, ")")
}

// Strings returns a list of literals.
func Strings(texts ...string) string {
	items := make([]Item, len(texts))
	for i, text := range texts {
		items[i].Text = Quote(text)
	}
	return List(items...)
}

func enclose(opening string, items []Item, closing string) string {
	if len(items) == 1 && !items[0].hasComments() {
		return opening + items[0].Text + closing
	}
	if text, isInline := inline(items); isInline {
		return opening + text + closing
	}
	return opening + "\n" + lines(dense(items), ",") + "\n" + closing
}

func inline(items []Item) (string, bool) {
	var texts []string
	for _, item := range items {
		if item.hasComments() || len(item.Text) > maxInline || strings.Contains(item.Text, "\n") {
			return "", false
		}
		if item.Text != "" {
			texts = append(texts, item.Text)
		}
	}
	text := strings.Join(texts, ", ")
	return text, len(text) <= maxInline
}

// dense takes out the empty lines that set off no comment.
func dense(items []Item) []Item {
	items = slices.Clone(items)
	for i, item := range items {
		if strings.Join(item.Above, "") == "" {
			items[i].Above = nil
		}
	}
	return items
}

func lines(items []Item, separator string) string {
	var all []string
	for _, item := range items {
		all = append(all, item.Above...)
		line := strings.TrimSuffix(item.Text+separator, "\n")
		switch {
		case item.Text == "" && item.Beside == "":
		case item.Text == "":
			all = append(all, item.Beside)
		case item.Beside == "":
			all = append(all, line)
		default:
			all = append(all, line+" "+item.Beside)
		}
	}
	all = slices.CompactFunc(all, func(a, b string) bool { return a == "" && b == "" })
	return strings.Trim(strings.Join(all, "\n"), "\n")
}
