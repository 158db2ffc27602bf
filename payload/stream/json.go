package stream

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"

	kjson "sigs.k8s.io/json"

	"terraform-provider-kubernetes/internal/tree"
)

var (
	// meantAsJSON tells whose complaint to pass on when a text is neither JSON nor YAML.
	meantAsJSON = regexp.MustCompile(`^\s*\{\s*"`)
	// quotedCharacter is the part of a JSON syntax error that could belong to a secret.
	quotedCharacter = regexp.MustCompile(`^invalid character '.+?' `)
)

// parseJSON reads values that follow each other, with the API server's decoder.
func parseJSON(s section) ([]parsed, *TextError) {
	decoder := kjson.NewDecoderCaseSensitivePreserveInts(strings.NewReader(s.text))
	lines := lineCounter{text: s.text, line: s.line}
	var documents []parsed
	for {
		line := lines.lineOfToken(decoder.InputOffset())
		rest := section{text: s.text[lines.offset:], line: line}
		var value any
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, jsonFault(rest, err)
		}
		documents = append(documents, parsed{value: value, line: line, outline: rest.outlineJSON})
	}
}

// jsonFault explains why the value at the start of s could not be decoded.
func jsonFault(s section, err error) *TextError {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return faultAt(s.lastLine(), "the JSON ends too soon; close its open strings and brackets")
	}
	if isSyntax, _ := kjson.SyntaxErrorOffset(err); !isSyntax {
		return faultAt(s.line, "a number is too large for 64 bits; put it in quotes")
	}
	if strings.Contains(err.Error(), tooDeepForParser) {
		return &TextError{Line: s.line, Err: tree.ErrTooDeep}
	}
	// A decoder's offsets drift from one value to the next. These do not.
	_, offset := kjson.SyntaxErrorOffset(kjson.UnmarshalCaseSensitivePreserveInts([]byte(s.text), new(any)))
	line, problem := s.lineAt(int(offset)-1), quotedCharacter.ReplaceAllString(err.Error(), "unexpected character ")
	return faultAt(line, "invalid JSON: "+problem+"; "+cmp.Or(s.pasteCure(line), syntaxCure))
}
