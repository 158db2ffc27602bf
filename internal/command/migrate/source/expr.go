package source

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"terraform-provider-kubernetes/internal/command/hcltext"
)

// An Expr is an expression in its block.
type Expr struct {
	Node  hclsyntax.Expression
	Block *Block
}

// Part returns an expression inside this one.
func (e *Expr) Part(node hclsyntax.Expression) *Expr { return &Expr{node, e.Block} }

// Text returns the expression with the edits inside it.
func (e *Expr) Text() string {
	text := e.Block.File.Text(e.Node.Range())
	if tokens := e.tokens(); len(tokens) > 0 && tokens[len(tokens)-1].Type == hclsyntax.TokenCHeredoc {
		return text + "\n"
	}
	return text
}

func (e *Expr) tokens() hclsyntax.Tokens {
	return e.Block.File.tokensIn(e.Node.Range().Start.Byte, e.Node.Range().End.Byte)
}

// Compact returns the expression as it was written, without layout and comments, to be compared.
func (e *Expr) Compact() string {
	var text strings.Builder
	for _, token := range e.tokens() {
		if !slices.Contains([]hclsyntax.TokenType{hclsyntax.TokenNewline, hclsyntax.TokenComment, hclsyntax.TokenComma}, token.Type) {
			text.Write(token.Bytes)
		}
	}
	return text.String()
}

// Is reports whether the expression is there, and written as one of the texts.
func (e *Expr) Is(texts ...string) bool { return e != nil && slices.Contains(texts, e.Compact()) }

// Literal returns the text of a string, a number or a boolean that depends on nothing.
func (e *Expr) Literal() (string, bool) {
	if e == nil {
		return "", false
	}
	value, diags := e.Node.Value(nil)
	if diags.HasErrors() {
		return "", false
	}
	return TextOf(value)
}

// Spells reports whether a literal inside the expression passes a test.
func (e *Expr) Spells(holds func(cty.Value) bool) (found bool) {
	_ = hclsyntax.VisitAll(e.Node, func(node hclsyntax.Node) hcl.Diagnostics {
		literal, isLiteral := node.(*hclsyntax.LiteralValueExpr)
		found = found || isLiteral && holds(literal.Val)
		return nil
	})
	return found
}

// TextOf returns the text of a known string, number or boolean.
func TextOf(value cty.Value) (string, bool) {
	text, err := convert.Convert(value, cty.String)
	if err != nil || !text.IsKnown() || text.IsNull() {
		return "", false
	}
	return text.AsString(), true
}

// Items returns those of a list that is spelled out.
func (e *Expr) Items() (items []*Expr, ok bool) {
	list, ok := e.Node.(*hclsyntax.TupleConsExpr)
	if !ok {
		return nil, false
	}
	for _, item := range list.Exprs {
		items = append(items, e.Part(item))
	}
	return items, true
}

// Object returns the members of an object that is spelled out with fixed keys, or else nil.
// A key such as kubernetes.east counts as fixed, as it does among a module's providers.
func (e *Expr) Object() *Body {
	if e == nil {
		return nil
	}
	object, isObject := e.Node.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		return nil
	}
	entries := make([]*Entry, len(object.Items))
	for i, item := range object.Items {
		key := e.Part(item.KeyExpr)
		name, isFixed := key.Literal()
		if _, diags := hcl.AbsTraversalForExpr(item.KeyExpr); !diags.HasErrors() {
			name, isFixed = key.Compact(), true
		}
		if !isFixed {
			return nil
		}
		entries[i] = &Entry{Name: name, Range: hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()), Value: e.Part(item.ValueExpr), owner: e.Block}
	}
	return e.Block.File.readBody(entries, object.SrcRange)
}

// Resolved returns the expression of a local value for one that only names it, and any other as it is.
func (e *Expr) Resolved() *Expr {
	use, diags := hcl.AbsTraversalForExpr(e.Node)
	if local := e.Block.File.Module.locals[nameAt(use, 1)]; !diags.HasErrors() && len(use) == 2 && use.RootName() == "local" && local != nil {
		return local
	}
	return e
}

// Mentions reports whether the expression reads a symbol such as each, also by way of local values.
func (e *Expr) Mentions(symbol string) bool { return e.mentions(symbol, map[string]bool{}) }

func (e *Expr) mentions(symbol string, seen map[string]bool) bool {
	return slices.ContainsFunc(e.Node.Variables(), func(use hcl.Traversal) bool {
		name := nameAt(use, 1)
		if local := e.Block.File.Module.locals[name]; use.RootName() == "local" && local != nil && !seen[name] {
			seen[name] = true
			return local.mentions(symbol, seen)
		}
		return use.RootName() == symbol
	})
}

// nameAt returns the name at a step of a traversal, or "".
func nameAt(traversal hcl.Traversal, step int) string {
	if step >= len(traversal) {
		return ""
	}
	switch step := traversal[step].(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String {
			return step.Key.AsString()
		}
	}
	return ""
}

// Loop returns the head of the for expression that takes the place of a dynamic block, such as "for env in var.env",
// and whether the content reads the loop's symbols. From then on, the content's expressions are written with those.
func (e *Entry) Loop() (head string, isRead bool) {
	value, key, symbols := e.iterator, e.iterator+"_key", "_"
	e.Body.Walk(func(path []*Entry) {
		for _, use := range e.usesIn(path) {
			text, part := "", hcl.RangeBetween(use[0].SourceRange(), use[min(1, len(use)-1)].SourceRange())
			switch nameAt(use, 1) {
			case "value":
				text = value
			case "key":
				text = key
			default:
				text, part = hcltext.Object(hcltext.Set("key", key), hcltext.Set("value", value)), use[0].SourceRange()
			}
			if text != value {
				symbols = key + ", " + value
			} else if symbols == "_" {
				symbols = value
			}
			e.owner.File.Substitute(part, func() string { return text })
		}
	})
	return "for " + symbols + " in " + e.ForEach.Text(), symbols != "_"
}

// usesIn returns where the entry at the end of a path reads the iterator, unless an inner one of that name hides it.
func (e *Entry) usesIn(path []*Entry) []hcl.Traversal {
	last := len(path) - 1
	expr := path[last].expr()
	if expr == nil || slices.ContainsFunc(path[:last], func(inner *Entry) bool { return inner.iterator == e.iterator }) {
		return nil
	}
	return slices.DeleteFunc(expr.Node.Variables(), func(use hcl.Traversal) bool { return use.RootName() != e.iterator })
}

// expr returns the entry's own expression, which a plain block lacks.
func (e *Entry) expr() *Expr {
	if e.Value != nil {
		return e.Value
	}
	return e.ForEach
}
