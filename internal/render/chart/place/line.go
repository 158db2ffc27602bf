package place

import (
	"regexp"
	"slices"
	"strings"
)

// Lines are those of a field's text.
type Lines []string

var naming = regexp.MustCompile(`^(- )?(name|id|user|username|login):`)

// Keys returns digests that tell a line from the others, from the coarsest to the finest: of the line and its
// heading, of what is above it too, and of its block too. A password's line often looks alike for every user of a file.
// of is what else the digests cover.
func (f *Field) Keys(lines Lines, at int, of string) []string {
	headings, block := lines.headings(at), lines.block(at)
	heading := append(headings, "")[0]
	// An item of a list may give its name in a later line.
	if name := slices.IndexFunc(block, naming.MatchString); name >= 0 && (lines.isItem(at) || strings.HasPrefix(heading, "- ")) && !naming.MatchString(heading) {
		heading = block[name]
	}
	line := digestOf(of, f.Name, strings.TrimSpace(lines[at]), heading)
	if headings == nil && at > 0 && !lines.isItem(at) {
		// In a text without headings, the line before may name a user.
		headings = []string{strings.TrimSpace(lines[at-1])}
	}
	return []string{line, digestOf(line, f.context, headings), digestOf(line, f.context, headings, block)}
}

// HasLookalike reports whether a line in which nothing is drawn could once have been the one at a position, as it is
// when a chart has looked its value up. twin has other draws.
func (l Lines) HasLookalike(at int, twin Lines) bool {
	if len(l) != len(twin) {
		return false
	}
	ours, theirs := Words(strings.TrimSpace(l[at])), Words(strings.TrimSpace(twin[at]))
	start, end := 0, len(ours)
	for start < min(end, len(theirs)) && ours[start] == theirs[start] {
		start++
	}
	for len(ours) == len(theirs) && end > start && ours[end-1] == theirs[end-1] {
		end--
	}
	prefix, suffix := strings.Join(ours[:start], ""), strings.Join(ours[end:], "")
	for i, line := range l {
		if trimmed := strings.TrimSpace(line); prefix != "" && line == twin[i] && strings.HasPrefix(trimmed, prefix) && strings.HasSuffix(trimmed, suffix) {
			return true
		}
	}
	return false
}

func (l Lines) indent(at int) int { return len(l[at]) - len(strings.TrimLeft(l[at], " \t")) }

func (l Lines) isEmpty(at int) bool { return l.indent(at) == len(l[at]) }

func (l Lines) isComment(at int) bool { return strings.HasPrefix(l[at][l.indent(at):], "#") }

func (l Lines) isSection(at int) bool {
	return strings.HasPrefix(l[at][l.indent(at):], "[") && strings.HasSuffix(strings.TrimSpace(l[at]), "]")
}

func (l Lines) isItem(at int) bool { return strings.HasPrefix(l[at][l.indent(at):], "- ") }

// headings returns the lines that a line is indented under, and its [section], from the nearest.
func (l Lines) headings(at int) (headings []string) {
	depth := l.indent(at)
	for i := at - 1; i >= 0; i-- {
		if l.isEmpty(i) || l.isComment(i) || l.indent(i) > depth || l.indent(i) == depth && !l.isSection(i) {
			continue
		}
		if headings, depth = append(headings, strings.TrimSpace(l[i])), l.indent(i); l.isSection(i) {
			break
		}
	}
	return headings
}

// block returns the lines that share a line's heading, paragraph or item of a list. Where the line is repeated
// among them, each has those before it.
func (l Lines) block(at int) (block []string) {
	depth := l.indent(at)
	if l.isItem(at) {
		depth++
	}
	start, end := at, at+1
	for !l.isItem(at) && l.isNear(start-1, at, depth) && l[start-1] != l[at] {
		start--
	}
	for l.isNear(end, at, depth) {
		end++
	}
	if slices.Contains(l[at+1:end], l[at]) {
		end = at + 1
	}
	for _, line := range l[start:end] {
		block = append(block, strings.TrimSpace(line))
	}
	return block
}

// isNear reports whether line i can be in the block of another, whose lines are indented to a depth or more.
func (l Lines) isNear(i, at, depth int) bool {
	const reach = 30
	return i >= max(0, at-reach) && i < min(len(l), at+reach) && !l.isEmpty(i) && !l.isSection(i) && l.indent(i) >= depth
}
