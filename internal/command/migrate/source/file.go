package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A File is a file of a module, with the edits that are planned for it.
type File struct {
	Path   string
	Module *Module
	// Fixed says why the file must not change, as in "is JSON". It is empty if it may.
	Fixed string

	// target is the absolute path behind all links.
	target string
	// isNew means that it is yet to be made.
	isNew   bool
	text    string
	tokens  hclsyntax.Tokens
	newline string
	// edits are kept by their first byte. One may lie inside another, which then decides what becomes of it.
	edits    map[int]edit
	appended []string
}

type edit struct {
	end  int
	text func() string
}

// A Problem is why something cannot be done, with the place of the cause.
type Problem struct {
	At     hcl.Range
	Reason string
}

// Problemf returns a [Problem].
func Problemf(at hcl.Range, format string, args ...any) *Problem {
	return &Problem{At: at, Reason: fmt.Sprintf(format, args...)}
}

func (p *Problem) Error() string { return Place(p.At) + ": " + p.Reason }

// Place returns the file and the first line of a range.
func Place(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }

// Text returns a part of the file, with the edits that lie wholly inside it.
func (f *File) Text(part hcl.Range) string { return f.between(part.Start.Byte, part.End.Byte) }

func (f *File) between(start, end int) string {
	var text strings.Builder
	for at := start; at < end; {
		if edit, found := f.edits[at]; found && edit.end <= end {
			text.WriteString(edit.text())
			at = edit.end
		} else {
			text.WriteByte(f.text[at])
			at++
		}
	}
	return text.String()
}

// Substitute puts an expression in the place of another. It asks for the text late, when all edits inside are known.
func (f *File) Substitute(part hcl.Range, text func() string) {
	f.edits[part.Start.Byte] = edit{end: part.End.Byte, text: text}
}

// Replace puts a block or an expression in the place of another. The old one's comments are never lost:
// those that the text lacks go above it.
func (f *File) Replace(part hcl.Range, text string) {
	kept := map[string]bool{}
	for _, comment := range commentsOf(lex(text + "\n")) {
		kept[comment] = true
	}
	lost := slices.DeleteFunc(commentsOf(f.tokensIn(part.Start.Byte, part.End.Byte)), func(comment string) bool { return kept[comment] })
	text = f.layOut(strings.Join(append(lost, text), "\n"), indentAt(f.text, part.Start.Byte))
	f.Substitute(part, func() string { return text })
}

// Append adds a block to the end of the file.
func (f *File) Append(block string) { f.appended = append(f.appended, f.layOut(block, "")) }

// DiscardEdits forgets all edits of the file.
func (f *File) DiscardEdits() { clear(f.edits) }

// edited returns what the file is to become.
func (f *File) edited() string {
	text := f.between(0, len(f.text))
	for _, block := range f.appended {
		if text = strings.TrimRight(text, "\r\n"); text != "" {
			text += f.newline + f.newline
		}
		text += block + f.newline
	}
	return text
}

// tokensIn returns the tokens that begin between two offsets.
func (f *File) tokensIn(start, end int) hclsyntax.Tokens {
	find := func(offset int) int {
		at, _ := slices.BinarySearchFunc(f.tokens, offset, func(t hclsyntax.Token, offset int) int { return cmp.Compare(t.Range.Start.Byte, offset) })
		return at
	}
	return f.tokens[find(start):find(end)]
}

// lex takes text that has been parsed already, or will be before it is written.
func lex(text string) hclsyntax.Tokens {
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	return tokens
}

func commentsOf(tokens hclsyntax.Tokens) (comments []string) {
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			comments = append(comments, strings.TrimSpace(string(token.Bytes)))
		}
	}
	return comments
}
