package stream

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/internal/syntax"
)

// A TextError says what is wrong where in a stream. It never quotes a value,
// which may be a secret.
type TextError struct {
	// Document counts from 1. It is 0 for a fault of the stream as a whole.
	Document int
	Line     int
	Err      error
}

func (e *TextError) Error() string {
	if e.Document == 0 {
		return fmt.Sprintf("line %d: %v", e.Line, e.Err)
	}
	return fmt.Sprintf("document %d, line %d: %v", e.Document, e.Line, e.Err)
}

func (e *TextError) Unwrap() error { return e.Err }

func faultAt(line int, cause string) *TextError {
	return &TextError{Line: line, Err: errors.New(cause)}
}

// tooDeepForParser is how both the JSON and the YAML parser report their own, far higher limit.
const tooDeepForParser = "exceeded max depth"

var (
	// syntaxError matches the parser's messages that are fixed text.
	syntaxError = regexp.MustCompile(`^yaml: line (\d+): (.*)$`)
	// lineFromZero matches the problems whose line the parser counts from 0.
	lineFromZero  = regexp.MustCompile(`^did not find expected (key|node content|'-'|','|<document)|^found (undefined tag|incompatible YAML|duplicate %)`)
	unknownAnchor = regexp.MustCompile(`^yaml: unknown anchor '(.*)' referenced$`)
	// unprintable matches the characters that YAML allows only as escapes.
	unprintable = regexp.MustCompile(`[\x00-\x08\x0B\x0C\x0E-\x1F\x7F-\x84\x86-\x9F\x{FFFE}\x{FFFF}]`)
	directive   = regexp.MustCompile(`(?m)^%(YAML|TAG) `)
)

// cures gives the usual way out of the parser's most common complaints.
var cures = map[string]string{
	"mapping values are not allowed in this context":               `check the indentation, and quote a value that holds ": "`,
	"block sequence entries are not allowed in this context":       `check the indentation, and quote a value that starts with "- "`,
	"did not find expected key":                                    "check the indentation and the quotes",
	"did not find expected '-' indicator":                          "check the indentation",
	"could not find expected ':'":                                  `check this line and the one before for a key without ": "`,
	"found character that cannot start any token":                  "indent with spaces, not tabs, and quote a value that starts with @, % or `",
	"found a tab character that violates indentation":              "indent with spaces",
	"found a tab character where an indentation space is expected": "indent with spaces",
	"found unexpected end of stream":                               "close the quote that is still open",
	"found unknown escape character":                               "double the backslash, or use single quotes",
	"did not find expected <document start>":                       `the document ended before this line; check the indentation, or put a line with "---" before it`,
}

const syntaxCure = "check the syntax up to this line"

// pasteLeftovers is what text from a web page or a chat brings along.
var pasteLeftovers = []struct {
	pattern *regexp.Regexp
	cure    string
}{
	{regexp.MustCompile("^```"), "remove the Markdown fence on line %d"},
	{regexp.MustCompile(`(^ *|[:-])\x{A0}`), "replace the no-break space on line %d with a plain one"},
	{regexp.MustCompile(`(^\s*|[,{\[]\s+)/[/*]`), "remove the // or /* comment on line %d"},
}

// syntaxFault explains a section that the parser refuses. That reports the start of the enclosing block,
// which may be far off, so the line is the one that kubectl would give.
func (s section) syntaxFault(reported error) *TextError {
	if at := directive.FindStringIndex(s.text); at != nil {
		return faultAt(s.lineAt(at[0]), "kubectl reads no %YAML or %TAG directive; remove this line")
	}
	// The parser gives no line for a fault on its first, so the text starts on its second.
	shifted := section{text: "\n" + strings.TrimPrefix(syntax.Source(s.text), syntax.ByteOrderMark), line: s.line - 1}
	if _, err := syntax.Value(shifted.text); err != nil {
		return shifted.yamlFault(err, s.line)
	}
	return s.yamlFault(reported, s.line)
}

// yamlFault words a parser's error, at the given line if it implies none.
// Messages that are not known to be free of values are not passed on.
func (s section) yamlFault(err error, line int) *TextError {
	message := err.Error()
	if strings.Contains(message, tooDeepForParser) {
		return &TextError{Line: line, Err: tree.ErrTooDeep}
	}
	if strings.Contains(message, "excessive aliasing") {
		return &TextError{Line: line, Err: ErrAliases}
	}
	if match := syntaxError.FindStringSubmatch(message); match != nil {
		return s.problemAt(match[1], match[2])
	}
	if match := unknownAnchor.FindStringSubmatch(message); match != nil {
		return faultAt(s.lineAt(strings.Index(s.text, "*"+match[1])),
			`an alias names no anchor of this document; quote a value that starts with "*"`)
	}
	if at := unprintable.FindStringIndex(s.text); at != nil {
		return faultAt(s.lineAt(at[0]), "YAML allows no control characters; remove it, or write it as an escape in double quotes")
	}
	if strings.Contains(message, "map merge") {
		return faultAt(line, `the value of a "<<" key in this document is not an object; merge objects only, or quote the key`)
	}
	return faultAt(line, "a value in this document does not fit its !!tag, or a key is too large a number; remove the tag, or quote the key")
}

func (s section) problemAt(lineText, problem string) *TextError {
	line, _ := strconv.Atoi(lineText)
	if lineFromZero.MatchString(problem) {
		line++
	}
	line = min(s.line+line-1, s.lastLine())
	return faultAt(line, "invalid YAML: "+problem+"; "+cmp.Or(s.pasteCure(line), cures[problem], syntaxCure))
}

// pasteCure looks for what a paste left on a faulty line, or on the two before
// it, since a parser may stumble late.
func (s section) pasteCure(faulty int) string {
	number := s.line
	for line := range strings.Lines(s.text) {
		for _, leftover := range pasteLeftovers {
			if number >= faulty-2 && number <= faulty && leftover.pattern.MatchString(line) {
				return fmt.Sprintf(leftover.cure, number)
			}
		}
		number++
	}
	return ""
}
