package stream

import (
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"terraform-provider-kubernetes/payload/internal/syntax"
)

// MaxStreamSize bounds a text, in bytes. It is ten times the largest install
// bundles, and leaves room under the plugin protocol's 256 MiB for a message.
const MaxStreamSize = 64 << 20

// ErrTooLarge refuses a text of more than [MaxStreamSize].
var ErrTooLarge = fmt.Errorf("the text is larger than %d MiB; split it into several files", MaxStreamSize>>20)

const separator = "---"

// ReadText returns the text of a file, which may be UTF-16 if it begins with a byte order mark.
func ReadText(file io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxStreamSize+1))
	if len(text) > MaxStreamSize {
		return "", ErrTooLarge
	}
	return string(text), err
}

// checkText refuses what kubectl would read with U+FFFD in place of each bad byte.
func checkText(text string) error {
	if len(text) > MaxStreamSize {
		return ErrTooLarge
	}
	number := 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return faultAt(number, "the text is not UTF-8; save it in that encoding")
		}
	}
	return nil
}

// A section is the text between two separators: one YAML document, or any
// number of JSON ones.
type section struct {
	text   string
	offset int    // of text in the stream, in bytes
	line   int    // of text in the stream, from 1
	opener string // what follows the separator on the line before
}

// sections cuts a stream at each line that starts with a separator, as kubectl
// does. Its reader is of no use here because it does not count lines.
func sections(stream string) iter.Seq[section] {
	return func(yield func(section) bool) {
		// Terraform's file function leaves a byte order mark in place.
		offset, number := len(stream)-len(strings.TrimPrefix(stream, syntax.ByteOrderMark)), 1
		current := section{offset: offset, line: number}
		for line := range strings.Lines(stream[offset:]) {
			start := offset
			offset, number = offset+len(line), number+1
			if opener, separates := strings.CutPrefix(line, separator); separates {
				if current.text = stream[current.offset:start]; !yield(current) {
					return
				}
				current = section{offset: offset, line: number, opener: strings.TrimSpace(opener)}
			}
		}
		current.text = stream[current.offset:]
		yield(current)
	}
}

func (s section) checkSeparator() *TextError {
	if s.opener != "" && !strings.HasPrefix(s.opener, "#") {
		return faultAt(s.line-1, `only a comment may follow "---"; move the rest to the next line, or indent this one if it is part of a value`)
	}
	return nil
}

// lineAt returns the stream's line for an offset in the section's text.
func (s section) lineAt(offset int) int {
	return s.line + strings.Count(s.text[:max(0, min(offset, len(s.text)))], "\n")
}

// lastLine returns the stream's line on which the section's text ends.
func (s section) lastLine() int {
	return s.lineAt(len(strings.TrimRight(s.text, whitespace)))
}

const whitespace = " \t\r\n"

// A lineCounter finds the lines of offsets that only grow, in one pass.
type lineCounter struct {
	text   string
	offset int
	line   int
}

// lineOfToken returns the line of the first JSON token at or after offset.
func (c *lineCounter) lineOfToken(offset int64) int {
	start := len(c.text) - len(strings.TrimLeft(c.text[offset:], whitespace+",:"))
	c.line += strings.Count(c.text[c.offset:start], "\n")
	c.offset = start
	return c.line
}
