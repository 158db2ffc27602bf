package source

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"terraform-provider-kubernetes/internal/command/hcltext"
)

// A Block stands at the top of a file, or is the data source of a check.
type Block struct {
	*Entry
	File *File
}

// Address returns what expressions call a resource, a data source or an ephemeral resource. It is empty for other blocks.
func (b *Block) Address() string {
	switch {
	case len(b.Labels) != 2:
	case b.Name == "resource":
		return strings.Join(b.Labels, ".")
	case b.Name == "data" || b.Name == "ephemeral":
		return b.Name + "." + strings.Join(b.Labels, ".")
	}
	return ""
}

// IsRepeated reports whether the block has count or for_each.
func (b *Block) IsRepeated() bool { return b.Body.Get("count") != nil || b.Body.Get("for_each") != nil }

// Header returns what stands before the body of a block.
func Header(blockType string, labels ...string) string {
	for _, label := range labels {
		blockType += " " + hcltext.Quote(label)
	}
	return blockType
}

// Extend adds arguments or blocks at the end, and leaves the block's own lines as they are. It works once for a block.
func (b *Block) Extend(items ...hcltext.Item) {
	f, brace := b.File, b.Range.End.Byte-1
	if b.Range.Start.Line == b.Range.End.Line {
		f.Replace(b.Range, hcltext.Block(Header(b.Name, b.Labels...), slices.Concat(b.Body.Items(), items)...))
		return
	}
	added := strings.TrimPrefix(f.layOut(hcltext.Block("block", items...), indentAt(f.text, brace)), "block {")
	f.edits[brace] = edit{end: brace + 1, text: func() string { return added }}
}

// Follow adds another block behind this one.
func (b *Block) Follow(block string) {
	f, end := b.File, b.Range.End.Byte
	added := "}" + f.newline + f.newline + f.layOut(block, "")
	f.edits[end-1] = edit{end: end, text: func() string { return added }}
}

// Remove takes the block out of its file, with the empty lines that set it off.
func (b *Block) Remove() {
	f, start, end := b.File, b.Range.Start.Byte, b.Range.End.Byte
	for end < len(f.text) && strings.ContainsRune(" \t\r\n", rune(f.text[end])) {
		end++
	}
	f.edits[start] = edit{end: end, text: func() string { return "" }}
}

// An Entry is an argument, a block, a dynamic block, or a member of an object.
type Entry struct {
	// Name is the type of a block, also of a dynamic one.
	Name   string
	Labels []string
	Range  hcl.Range
	// Value is nil for a block.
	Value *Expr
	// Body is nil for an argument. Of a dynamic block, it is the content.
	Body *Body
	// ForEach is nil but for a dynamic block.
	ForEach *Expr

	iterator string
	comments hcltext.Item
	owner    *Block
}

// With returns a text between the comments that stand around the entry.
func (e *Entry) With(text string) hcltext.Item {
	return hcltext.Item{Above: e.comments.Above, Text: text, Beside: e.comments.Beside}
}

// Bare returns the entry without the comments around it.
func (e *Entry) Bare() *Entry {
	bare := *e
	bare.comments = hcltext.Item{}
	return &bare
}

// Set returns an argument between the comments that stand around the entry.
func (e *Entry) Set(name, value string) hcltext.Item { return e.With(name + " = " + value) }

// Item returns the entry as it is written.
func (e *Entry) Item() hcltext.Item {
	switch file := e.owner.File; {
	case e.Value == nil:
		return e.With(file.Text(e.Range))
	case e.Name != "" && strings.HasPrefix(file.text[e.Range.Start.Byte:], e.Name):
		// An argument takes no quotes, even if it is named like a keyword, as the provider null is.
		return e.Set(e.Name, e.Value.Text())
	}
	return e.Set(hcltext.Key(e.Name), e.Value.Text())
}

// Retyped returns a block, plain or dynamic, as one of another type.
func (e *Entry) Retyped(blockType string) string {
	if e.ForEach == nil {
		return hcltext.Block(blockType, e.Body.Items()...)
	}
	content := hcltext.Item{Text: hcltext.Block("content", e.Body.Items()...)}
	return hcltext.Block(Header("dynamic", blockType), hcltext.Set("for_each", e.ForEach.Text()), hcltext.Set("iterator", e.iterator), content)
}

// Blocks returns the entry as blocks, also if it is an argument whose value spells out an object or a list of objects.
func (e *Entry) Blocks() (blocks []*Entry, ok bool) {
	if e.Value == nil {
		return []*Entry{e}, true
	}
	items, isList := e.Value.Items()
	if !isList {
		items = []*Expr{e.Value}
	}
	for i, item := range items {
		block := &Entry{Name: e.Name, Range: item.Node.Range(), Body: item.Object(), owner: e.owner}
		if block.Body == nil {
			return nil, e.Value.Is("null")
		}
		if i == 0 {
			block.comments = e.comments
		}
		blocks = append(blocks, block)
	}
	return blocks, true
}
