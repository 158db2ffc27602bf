package yamledit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"terraform-provider-kubernetes/payload/internal/syntax"
)

// A source is YAML text that is being edited. The parser tells only where a
// node starts, so this finds where it ends. All offsets are in bytes, and refer
// to the text as it was.
type source struct {
	text    string
	newline string
	lines   []int // where each line starts
	// columns holds where the characters of a line start, as far as they have been asked for.
	columns map[int][]int
	splices []splice
}

// A splice replaces text[start:end].
type splice struct {
	start, end int
	text       string
}

var (
	// These match at an offset, for [source.skip].
	blanks       = regexp.MustCompile(`^[ \t]*`)
	blankLines   = regexp.MustCompile(`^\s*`)
	trivia       = regexp.MustCompile(`^(\s|#.*)*`)
	restOfLine   = regexp.MustCompile(`^[^\r\n]*`)
	pastLine     = regexp.MustCompile(`^.*\n?`)
	blockHeader  = regexp.MustCompile(`^[|>][-+\d]*`)
	colon        = regexp.MustCompile(`^[ \t]*:`)
	comma        = regexp.MustCompile(`^(\s|#.*)*,`)
	closing      = regexp.MustCompile(`^(\s|,|#.*)*[\]}]`)
	properties   = regexp.MustCompile(`^(&[\w-]+|!\S*)([ \t]+(&[\w-]+|!\S*))?`)
	doubleQuoted = regexp.MustCompile(`^"(?s:[^"\\]|\\.)*"`)
	singleQuoted = regexp.MustCompile(`^'([^']|'')*'`)
	lineIsOver   = regexp.MustCompile(`^[ \t]*(#.*)?\r?\n`)
)

func newSource(text string) *source {
	s := &source{text: text, newline: "\n", columns: map[int][]int{}, lines: []int{len(text) - len(strings.TrimPrefix(text, syntax.ByteOrderMark))}}
	if strings.Contains(text, "\r\n") {
		s.newline = "\r\n"
	}
	for _, at := range syntax.LineBreak.FindAllStringIndex(text, -1) {
		s.lines = append(s.lines, at[1])
	}
	return s
}

// skip returns the offset after what the pattern matches at offset, if anything.
func (s *source) skip(offset int, pattern *regexp.Regexp) int {
	return offset + len(pattern.FindString(s.text[offset:]))
}

// start returns where a node starts, with its anchor and tag.
func (s *source) start(node *yaml.Node) int {
	starts := s.columns[node.Line]
	if starts == nil {
		starts = []int{s.lines[min(node.Line, len(s.lines))-1]}
	}
	for len(starts) < node.Column {
		last := starts[len(starts)-1]
		_, size := utf8.DecodeRuneInString(s.text[last:])
		starts = append(starts, last+size)
	}
	s.columns[node.Line] = starts
	return starts[max(0, node.Column-1)]
}

// contentStart returns where a node starts, without its anchor and tag.
func (s *source) contentStart(node *yaml.Node) int {
	return s.skip(s.skip(s.start(node), properties), trivia)
}

// end returns the offset after the last character of a node.
func (s *source) end(node *yaml.Node) int {
	switch {
	case node.Kind == yaml.AliasNode:
		return s.start(node) + len("*") + len(node.Value)
	case node.Kind == yaml.ScalarNode:
		return s.scalarEnd(node)
	case len(node.Content) == 0:
		return s.skip(s.contentStart(node)+len("["), closing)
	case isFlow(node):
		return s.skip(s.end(node.Content[len(node.Content)-1]), closing)
	}
	return s.end(node.Content[len(node.Content)-1])
}

func (s *source) scalarEnd(node *yaml.Node) int {
	start := s.contentStart(node)
	switch {
	case node.Style&yaml.DoubleQuotedStyle != 0:
		return s.skip(start, doubleQuoted)
	case node.Style&yaml.SingleQuotedStyle != 0:
		return s.skip(start, singleQuoted)
	case isBlockScalar(node):
		return s.blockEnd(s.skip(start, restOfLine), node.Value)
	case node.Value == "":
		return s.skip(s.start(node), properties)
	}
	return s.skipWords(start, node.Value)
}

// blockEnd returns the end of a block scalar's last line, which is a blank one
// if its header says to keep those.
func (s *source) blockEnd(headerEnd int, value string) int {
	words := strings.TrimRightFunc(value, unicode.IsSpace)
	blank := strings.Count(value[len(words):], "\n")
	if words != "" {
		blank-- // The first break ends the last line of text.
	}
	end := s.skip(s.skipWords(headerEnd, words), restOfLine)
	for range blank {
		end = s.skip(s.skip(end, pastLine), restOfLine)
	}
	return end
}

// skipWords passes over a scalar without escapes, whose text differs from its
// value in white space only.
func (s *source) skipWords(offset int, value string) int {
	for word := range strings.FieldsFuncSeq(value, unicode.IsSpace) {
		if at := strings.Index(s.text[offset:], word); at >= 0 {
			offset += at + len(word)
		}
	}
	return offset
}

func (s *source) lineStart(offset int) int {
	line, exact := slices.BinarySearch(s.lines, offset)
	if exact {
		return offset
	}
	return s.lines[max(0, line-1)]
}

func (s *source) column(offset int) int {
	return offset - s.lineStart(offset)
}

// startsLine reports whether only indentation stands before offset.
func (s *source) startsLine(offset int) bool {
	return s.skip(s.lineStart(offset), blanks) >= offset
}

func (s *source) splice(start, end int, text string) {
	s.splices = append(s.splices, splice{start, end, strings.ReplaceAll(text, "\n", s.newline)})
}

// String returns the text with all splices made. Removals may overlap.
func (s *source) String() string {
	slices.SortStableFunc(s.splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	var text strings.Builder
	done := 0
	for _, splice := range s.splices {
		text.WriteString(s.text[done:max(done, splice.start)])
		text.WriteString(splice.text)
		done = max(done, splice.start, splice.end)
	}
	return text.String() + s.text[done:]
}

func isFlow(node *yaml.Node) bool {
	return node.Style&yaml.FlowStyle != 0
}

func isBlockScalar(node *yaml.Node) bool {
	return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
}

func isBlockCollection(node *yaml.Node) bool {
	return len(node.Content) > 0 && !isFlow(node)
}
