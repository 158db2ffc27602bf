package yamledit

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/internal/syntax"
)

// replace writes a new value for an entry, in the style of the old one where it can.
func (r *revision) replace(e entry, value any) {
	old := e.value
	flow := r.flowOnly || isFlow(e.parent) || isFlow(old) && len(old.Content) > 0
	node := syntax.Node(value, flow)
	if quotes := old.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle); node.Tag == "!!str" && quotes != 0 &&
		!syntax.NeedsEscapes(node.Value) && !strings.Contains(node.Value, "\n") {
		node.Style = quotes
	}
	text := emitted(node)
	start, end := r.start(old), r.end(old)
	if !strings.Contains(text, "\n") && !isBlockCollection(node) && !isBlockCollection(old) && !isBlockScalar(old) && start < end {
		r.splice(start, end, text)
		return
	}
	r.replaceAfterIndicator(e, node)
}

// replaceAfterIndicator rewrites all that follows an entry's colon or dash.
func (r *revision) replaceAfterIndicator(e entry, node *yaml.Node) {
	start, end := min(e.start+len("-"), len(r.text)), r.end(e.value)
	if e.key != nil {
		start = r.skip(r.end(e.key), colon)
	}
	text, column := emitted(node), r.column(e.start)
	switch {
	case e.key != nil && isBlockCollection(node):
		text = indent("\n"+text, column+2)
	case isBlockScalar(e.value) && node.Kind == yaml.ScalarNode:
		text = " " + indent(text, max(column, r.bodyColumn(e.value)-2))
	case node.Kind == yaml.ScalarNode:
		text = " " + indent(text, column)
	default:
		text = " " + indent(text, column+2)
	}
	// A comment beside the old value goes on the first line of the new one.
	if first, _, _ := strings.Cut(text, "\n"); !isFlow(e.parent) {
		text, end = first+r.beside(e.value)+text[len(first):], r.skip(end, restOfLine)
	}
	r.splice(start, end, text)
}

// beside returns the comment that shares a line with a node, with the blanks before it.
func (r *revision) beside(node *yaml.Node) string {
	start := r.end(node)
	if isBlockScalar(node) {
		start = r.skip(r.contentStart(node), blockHeader)
	}
	return r.text[start:r.skip(start, restOfLine)]
}

// bodyColumn returns the indentation of a block scalar's text.
func (r *revision) bodyColumn(node *yaml.Node) int {
	return r.column(r.skip(r.skip(r.contentStart(node), restOfLine), blankLines))
}

// reshape drops the removed entries of a collection and appends those of added,
// an object or a list. It reports false, and does neither, if no entry would stay.
func (r *revision) reshape(entries []entry, added any) bool {
	last := len(entries) - 1
	for last >= 0 && entries[last].removed {
		last--
	}
	if last < 0 {
		return false
	}
	if !tree.IsZero(added) {
		r.insertAfter(entries[last], added)
	}
	if isFlow(entries[0].parent) {
		r.removeFromFlow(entries, last)
	} else {
		r.removeFromBlock(entries)
	}
	return true
}

func (r *revision) insertAfter(e entry, added any) {
	end := r.end(e.value)
	if isFlow(e.parent) {
		bracketed := r.render(added, true, 0)
		r.splice(end, end, ", "+bracketed[1:len(bracketed)-1])
		return
	}
	node := syntax.Node(added, r.flowOnly)
	node.Style = 0
	end, column := r.skip(end, pastLine), r.column(e.start)
	r.splice(end, end, strings.Repeat(" ", column)+indent(emitted(node), column)+"\n")
}

func (r *revision) removeFromBlock(entries []entry) {
	// An entry that follows a dash on its line hands that place to the next one.
	handsOn := 0
	if !r.startsLine(entries[0].start) {
		handsOn = slices.IndexFunc(entries, func(e entry) bool { return !e.removed })
	}
	for i, e := range entries {
		switch end := r.skip(r.end(e.value), pastLine); {
		case i < handsOn:
			r.splice(e.start, r.skip(end, blankLines), "")
		case e.removed:
			r.splice(r.lineStart(e.start), end, "")
		}
	}
}

func (r *revision) removeFromFlow(entries []entry, lastKept int) {
	for i, e := range entries {
		if !e.removed {
			continue
		}
		end := r.end(e.value)
		pastComma := r.skip(end, comma)
		switch pastComment := r.skip(pastComma, lineIsOver); {
		case r.startsLine(e.start) && pastComment > pastComma:
			r.splice(r.lineStart(e.start), pastComment, "")
		case i < lastKept:
			r.splice(e.start, r.skip(pastComma, blanks), "")
		default:
			r.splice(r.end(entries[i-1].value), end, "")
		}
	}
}

// render returns the text of a value whose first character stands at column.
func (r *revision) render(value any, flow bool, column int) string {
	return indent(emitted(syntax.Node(value, flow || r.flowOnly)), column)
}

// emitted returns a node's text without the last line break. A node that cannot
// be written gives none, which fails the check of the revised text.
func emitted(node *yaml.Node) string {
	text, _ := syntax.Emit(node)
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n...\n"), "\n")
}

// indent shifts all lines but the first, and but empty ones, to the right.
func indent(text string, columns int) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines[1:] {
		if line != "" {
			lines[i+1] = strings.Repeat(" ", columns) + line
		}
	}
	return strings.Join(lines, "\n")
}
