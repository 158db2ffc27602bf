package source

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-kubernetes/internal/command/hcltext"
)

// A Body is the entries of a block or an object, in their order. A nil one is empty.
type Body struct {
	Entries []*Entry
	// End has the comments behind the last entry.
	End hcltext.Item
}

// All returns the entries that have one of the names.
func (b *Body) All(names ...string) []*Entry {
	if b == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(b.Entries), func(e *Entry) bool { return !slices.Contains(names, e.Name) })
}

// Without returns the body less the entries that have one of the names.
func (b *Body) Without(names ...string) *Body {
	return &Body{Entries: slices.DeleteFunc(slices.Clone(b.Entries), func(e *Entry) bool { return slices.Contains(names, e.Name) }), End: b.End}
}

// Get returns the first entry of a name, or nil.
func (b *Body) Get(name string) *Entry {
	if b != nil {
		for _, entry := range b.Entries {
			if entry.Name == name {
				return entry
			}
		}
	}
	return nil
}

// Value returns that of an argument, or nil.
func (b *Body) Value(name string) *Expr {
	if entry := b.Get(name); entry != nil {
		return entry.Value
	}
	return nil
}

// Block returns the body of the first block of a type, unless that is absent or dynamic.
func (b *Body) Block(name string) *Body {
	if entry := b.Get(name); entry != nil && entry.ForEach == nil {
		return entry.Body
	}
	return nil
}

// Items returns the entries as they are written.
func (b *Body) Items() []hcltext.Item {
	var items []hcltext.Item
	for _, entry := range b.Entries {
		items = append(items, entry.Item())
	}
	return append(items, b.End)
}

// Walk visits each entry, however deep, with the entries that hold it.
func (b *Body) Walk(visit func(path []*Entry), above ...*Entry) {
	for _, entry := range b.Entries {
		path := append(slices.Clip(above), entry)
		if visit(path); entry.Body != nil {
			entry.Body.Walk(visit, path...)
		}
	}
}

func (f *File) readBlock(syntax *hclsyntax.Block) *Block {
	block := &Block{File: f}
	block.Entry = block.readEntry(syntax)
	return block
}

func (b *Block) readEntry(syntax *hclsyntax.Block) *Entry {
	entry := &Entry{Name: syntax.Type, Labels: syntax.Labels, Range: syntax.Range(), owner: b}
	var entries []*Entry
	for _, argument := range syntax.Body.Attributes {
		entries = append(entries, &Entry{Name: argument.Name, Range: argument.SrcRange, Value: &Expr{argument.Expr, b}, owner: b})
	}
	for _, nested := range syntax.Body.Blocks {
		entries = append(entries, b.readEntry(nested))
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	entry.Body = b.File.readBody(entries, hcl.RangeBetween(syntax.OpenBraceRange, syntax.CloseBraceRange))

	outer := entry.Body
	if syntax.Type == "dynamic" && len(syntax.Labels) == 1 && outer.Value("for_each") != nil && outer.Block("content") != nil {
		entry.Name, entry.Labels, entry.iterator = syntax.Labels[0], nil, syntax.Labels[0]
		entry.Body, entry.ForEach = outer.Block("content"), outer.Value("for_each")
		if iterator := outer.Value("iterator"); iterator != nil {
			entry.iterator = hcl.ExprAsKeyword(iterator.Node)
		}
		// The comments beside for_each and content have no other place in a loop.
		for _, inner := range outer.Entries {
			entry.Body.lead(append(slices.Clone(inner.comments.Above), inner.comments.Beside))
		}
	}
	return entry
}

// lead puts comments before those of the first entry.
func (b *Body) lead(comments []string) {
	first := &b.End
	if len(b.Entries) > 0 {
		first = &b.Entries[0].comments
	}
	first.Above = append(slices.DeleteFunc(comments, func(line string) bool { return line == "" }), first.Above...)
}

// readBody gives each comment between the entries to the one that it stands above or beside.
func (f *File) readBody(entries []*Entry, braces hcl.Range) *Body {
	body, from := &Body{Entries: entries}, braces.Start
	var previous *Entry
	gapUntil := func(to hcl.Pos) (lines []string) {
		line := from.Line
		for _, token := range f.tokensIn(from.Byte, to.Byte) {
			comment, at := strings.TrimSpace(string(token.Bytes)), token.Range.Start.Line
			switch {
			case token.Type != hclsyntax.TokenComment:
				continue
			case previous != nil && at == from.Line:
				previous.comments.Beside = strings.TrimSpace(previous.comments.Beside + " " + comment)
			case at > line+1:
				lines = append(lines, "", comment)
			default:
				lines = append(lines, comment)
			}
			line = at + strings.Count(comment, "\n")
		}
		if to.Line > line+1 {
			lines = append(lines, "")
		}
		return lines
	}
	for _, entry := range entries {
		entry.comments.Above = gapUntil(entry.Range.Start)
		previous, from = entry, entry.Range.End
	}
	body.End.Above = gapUntil(braces.End)
	return body
}
