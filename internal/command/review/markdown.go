package review

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// A size bounds a review. Zero is no bound, and lines is only an aim.
type size struct{ characters, lines int }

// fewestFields is how many fields each row keeps before whole rows are left out.
const fewestFields = 3

// signs colour the lines of a block of type diff.
var signs = map[action]string{remove: "-", replace: "!", unknown: "!", create: "+"}

// A page lays a review out. Whatever comes from the plan goes into one block of code, where Markdown,
// HTML and mentions mean nothing.
type page struct {
	review
	rows    []row
	tallies map[string]string
}

// A cut is how much of a page is printed: the first rows, and the first fields of each.
type cut struct{ rows, fields int }

func markdown(r review, bound size) string {
	p := page{review: r, rows: rowsOf(r), tallies: map[string]string{}}
	byHeading := map[string][]*change{}
	for _, c := range r.changes {
		byHeading[c.heading] = append(byHeading[c.heading], c)
	}
	for heading, changes := range byHeading {
		p.tallies[heading] = ": " + tally(changes)
	}
	return p.text(p.fitting(bound))
}

// fitting returns the cut that leaves out the least. Rows that destroy stay, even if they do not fit.
func (p page) fitting(bound size) cut {
	fits := func(c cut) bool {
		return bound.characters == 0 || utf8.RuneCountInString(p.text(c)) <= bound.characters
	}
	lines := cmp.Or(bound.lines, math.MaxInt)
	// Where the rows alone take more, as many creates do, cutting fields short would gain little.
	if bare := p.lines(cut{rows: len(p.rows)}); bare > lines {
		lines += bare
	}
	most, grave := fewestFields, 0
	for _, r := range p.rows {
		if most = max(most, len(r.fields)); r.action.destroys() {
			grave++
		}
	}
	c := cut{rows: len(p.rows)}
	c.fields = largest(fewestFields, most, func(n int) bool {
		return fits(cut{c.rows, n}) && p.lines(cut{c.rows, n}) <= lines
	})
	c.rows = largest(grave, c.rows, func(n int) bool { return fits(cut{n, c.fields}) })
	c.fields = largest(0, c.fields, func(n int) bool { return fits(cut{c.rows, n}) })
	return c
}

// largest returns the largest number up to most that is good, or least if none above it is.
func largest(least, most int, isGood func(n int) bool) int {
	if isGood(most) {
		return most
	}
	return least + sort.Search(most-least, func(i int) bool { return !isGood(least + i + 1) })
}

func (p page) lines(c cut) int { return strings.Count(p.text(c), "\n") }

func (p page) text(c cut) string {
	paragraphs := []string{"**Kubernetes objects: " + cmp.Or(tally(p.changes), "no changes") + "**"}
	if c.rows > 0 {
		body, fence := p.body(c), "```"
		for strings.Contains(body, fence) {
			fence += "`"
		}
		paragraphs = append(paragraphs, fence+"diff\n"+body+fence)
	}
	if omitted := p.omitted(c); omitted != "" {
		paragraphs = append(paragraphs, "Left out: "+omitted+". `--limit 0` prints all.")
	}
	if p.others > 0 {
		paragraphs = append(paragraphs, p.unreviewed())
	}
	if p.partial {
		paragraphs = append(paragraphs, "The plan is partial: it has targets, or defers changes to a later one.")
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}

func (r review) unreviewed() string {
	text := "Not reviewed: " + counted(r.others, "change") + " of other resource types"
	if r.otherDeletes > 0 {
		text += ", with " + counted(r.otherDeletes, "deletion")
	}
	return text + "."
}

func (p page) body(c cut) string {
	var lines []string
	told := map[string]bool{}
	for i, r := range p.rows[:c.rows] {
		switch {
		case i > 0 && r.heading == p.rows[i-1].heading:
		case told[r.heading]:
			lines = append(lines, "", "# "+r.heading+", continued")
		default:
			lines, told[r.heading] = append(lines, "", "# "+r.heading+p.tallies[r.heading]), true
		}
		lines = append(lines, r.lines(c.fields)...)
	}
	var body strings.Builder
	for _, line := range lines[1:] {
		body.WriteString(printable(line) + "\n")
	}
	return body.String()
}

func (r row) lines(fields int) []string {
	const indent = "           "
	lines := []string{fmt.Sprintf("%1s %-8s %s", signs[r.action], cmp.Or(r.action, "note"), r.title)}
	for _, member := range r.members {
		lines = append(lines, indent+member)
	}
	for _, field := range r.fields[:min(fields, len(r.fields))] {
		lines = append(lines, indent+"  "+field)
	}
	if more := len(r.fields) - fields; more > 0 && fields > 0 {
		lines = append(lines, fmt.Sprintf("%s  … and %d more", indent, more))
	}
	return lines
}

// omitted says what a cut leaves out, or is empty.
func (p page) omitted(c cut) string {
	fields := 0
	for _, r := range p.rows[:c.rows] {
		fields += max(0, len(r.fields)-c.fields)
	}
	cutOff := map[*change]bool{}
	for _, r := range p.rows[c.rows:] {
		for _, changed := range r.changes {
			cutOff[changed] = true
		}
	}
	among := func(changes []*change) []*change {
		return slices.DeleteFunc(slices.Clone(changes), func(changed *change) bool { return !cutOff[changed] })
	}
	var parts []string
	if objects := among(p.changes); len(objects) > 0 {
		parts = append(parts, tally(objects))
	}
	if remarks := among(p.remarks); len(remarks) > 0 {
		parts = append(parts, counted(len(remarks), "note"))
	}
	if fields > 0 {
		parts = append(parts, counted(fields, "changed field"))
	}
	return strings.Join(parts, ", ")
}
