package stream

import "strings"

// skimAbove is the size from which parsing a document takes noticeable time.
const skimAbove = 32 << 10

// WithoutSchemas returns a stream in which a plain text stands in for each schema of a large CRD. All else
// keeps its line. It goes by indentation alone, so a reader that finds a fault in the result must ask the
// whole text.
func WithoutSchemas(text, standIn string) string {
	var kept strings.Builder
	copied := 0
	for s := range sections(text) {
		if len(s.text) < skimAbove || !strings.Contains(s.text, "\nkind: CustomResourceDefinition") {
			continue
		}
		kept.WriteString(text[copied:s.offset])
		copied = s.offset + len(s.text)
		blankSchemas(&kept, s.text, standIn)
	}
	return kept.String() + text[copied:]
}

func blankSchemas(kept *strings.Builder, document, standIn string) {
	// keyIndent is that of the schema's key, or negative outside a schema.
	keyIndent := -1
	for line := range strings.Lines(document) {
		content := strings.TrimLeft(line, " ")
		indent, content := len(line)-len(content), strings.TrimRight(content, whitespace)
		if keyIndent >= 0 && (indent > keyIndent || content == "" || content[0] == '#') {
			kept.WriteByte('\n')
			continue
		}
		if keyIndent = -1; content == "openAPIV3Schema:" {
			keyIndent, line = indent, line[:indent]+content+" "+standIn+"\n"
		}
		kept.WriteString(line)
	}
}
