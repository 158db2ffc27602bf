package convert

import (
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// maxInlineList is the longest list of scalars, in bytes, that stays on one line.
const maxInlineList = 80

// A literal is a value to be written as an HCL expression. Indentation is left
// to [hcltext.Format], except in heredocs, which it does not touch.
type literal struct {
	// of is the resource whose object holds the value.
	of      *resource
	value   any
	outline *stream.Outline
	path    tree.Path
	depth   int // of the line on which the expression starts
}

func (r *resource) literal(depth int) literal {
	return literal{of: r, value: r.Object, outline: r.Outline, depth: depth}
}

func (l literal) child(step tree.Step) literal {
	return literal{
		of:      l.of,
		value:   tree.Path{step}.Get(l.value),
		outline: l.outline.Child(step),
		path:    l.path.Child(step),
		depth:   l.depth + 1,
	}
}

func (l literal) expression() string {
	if len(l.of.expressions) > 0 {
		if expression := l.of.expressions[l.path.String()]; expression != "" {
			return expression
		}
	}
	switch value := l.value.(type) {
	case nil:
		return "null"
	case tree.Object:
		return l.object(value)
	case []any:
		return l.list(value)
	}
	if l.of.secrets.Contain(l.path) {
		return call("sensitive", l.scalar())
	}
	return l.scalar()
}

func (l literal) scalar() string {
	if text, isString := l.value.(string); isString {
		return stringExpression(text, l.depth)
	}
	// HCL writes numbers and bools as JSON does, and what was read from text can be encoded.
	text, _ := stream.EncodeJSON(l.value)
	return text
}

func (l literal) object(object tree.Object) string {
	if len(object) == 0 {
		return "{}"
	}
	lines := []string{"{"}
	for _, key := range l.outline.Keys(object) {
		child := l.child(tree.Key(key))
		lines = append(lines, child.commented(hcltext.Key(key)+" = "+child.expression())...)
	}
	return strings.Join(append(lines, "}"), "\n")
}

func (l literal) list(list []any) string {
	items, lines := make([]string, len(list)), []string{"["}
	for i := range list {
		child := l.child(tree.Index(i))
		items[i] = child.expression()
		lines = append(lines, child.commented(withComma(items[i], i == len(list)-1))...)
	}
	inline := "[" + strings.Join(items, ", ") + "]"
	if (len(inline) <= maxInlineList || len(list) == 1) && !strings.Contains(inline, "\n") && !l.itemsHaveComments(list) {
		return inline
	}
	return strings.Join(append(lines, "]"), "\n")
}

func (l literal) itemsHaveComments(list []any) bool {
	for i := range list {
		if item := l.outline.Child(tree.Index(i)); len(item.Above)+len(item.Beside)+len(item.Below) > 0 {
			return true
		}
	}
	return false
}

// withComma ends an item of a list. Nothing may share a line with the end of a heredoc.
func withComma(item string, last bool) string {
	switch {
	case !isHeredoc(item):
		return item + ","
	case last:
		return item
	}
	return item + "\n,"
}

// commented returns an entry between the comments that its author put around it.
func (l literal) commented(entry string) []string {
	above, beside := l.outline.Above, l.outline.Beside
	first, rest, several := strings.Cut(entry, "\n")
	switch _, isString := l.value.(string); {
	case len(beside) == 0:
	case isString && several: // No comment may follow the start of a heredoc.
		above = slices.Concat(above, beside)
	case several:
		entry = first + " " + strings.Join(beside, " ") + "\n" + rest
	default:
		entry += " " + strings.Join(beside, " ")
	}
	return slices.Concat(above, []string{entry}, l.outline.Below)
}
