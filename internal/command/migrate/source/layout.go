package source

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-kubernetes/internal/command/hcltext"
)

// layOut formats a text, and gives it an indentation and the file's line ends. Those in a heredoc are the file's already.
func (f *File) layOut(text, indent string) string {
	formatted := indentHeredocs(strings.TrimSuffix(string(hcltext.Format(text)), "\n"))
	var out strings.Builder
	at := 0
	for _, token := range lex(formatted) {
		isBreak := token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenComment
		if end := token.Range.End.Byte; isBreak && bytes.HasSuffix(token.Bytes, []byte("\n")) {
			out.WriteString(strings.TrimRight(formatted[at:end], "\r\n") + f.newline)
			if at = end; !strings.HasPrefix(formatted[at:], "\n") {
				out.WriteString(indent)
			}
		}
	}
	return out.String() + formatted[at:]
}

// indentHeredocs moves each indented heredoc to the right, until it ends where the line that opens it begins.
func indentHeredocs(text string) string {
	var out strings.Builder
	at, depth, opening := 0, 0, hclsyntax.Token{}
	for _, token := range lex(text) {
		switch token.Type {
		case hclsyntax.TokenOHeredoc:
			if depth++; depth == 1 {
				opening = token
			}
		case hclsyntax.TokenCHeredoc:
			if depth--; depth == 0 && bytes.HasPrefix(opening.Bytes, []byte("<<-")) {
				start, end := opening.Range.End.Byte, token.Range.End.Byte
				out.WriteString(text[at:start] + shifted(text[start:end], len(indentAt(text, opening.Range.Start.Byte))-len(indentAt(text, end))))
				at = end
			}
		}
	}
	return out.String() + text[at:]
}

// shifted leaves a heredoc alone where HCL would not take the added spaces off again: behind a ~, and in another heredoc.
func shifted(heredoc string, spaces int) string {
	if spaces <= 0 || strings.Contains(heredoc, "~}") || strings.Contains(heredoc, "{~") || strings.Contains(heredoc, "<<") {
		return heredoc
	}
	var out strings.Builder
	for line := range strings.Lines(heredoc) {
		if strings.TrimSpace(line) != "" {
			out.WriteString(strings.Repeat(" ", spaces))
		}
		out.WriteString(line)
	}
	return out.String()
}

// indentAt returns the indentation of the line that has an offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
