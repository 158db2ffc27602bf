package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	// fewestSharing is the number of objects from which a change is told once. Two are clearer apart.
	fewestSharing = 3
	// mostNamed is the number of objects up to which those that share a change are named, and not counted by kind.
	mostNamed = 4
)

// A row is one item of a review: an object, or the objects that share a change.
type row struct {
	heading string
	action  action
	title   string
	// members says which objects share the row, and fields what changes in them.
	members, fields []string
	changes         []*change
}

// rowsOf puts what destroys or is unknown first, whatever resource it belongs to.
func rowsOf(r review) []row {
	byHeading := map[string][]*change{}
	for _, c := range slices.Concat(r.remarks, r.changes) {
		byHeading[c.heading] = append(byHeading[c.heading], c)
	}
	var rows []row
	for _, heading := range slices.Sorted(maps.Keys(byHeading)) {
		rows = append(rows, rowsUnder(byHeading[heading])...)
	}
	slices.SortStableFunc(rows, func(a, b row) int { return a.gravity() - b.gravity() })
	return rows
}

func (r row) gravity() int {
	switch {
	case r.action.destroys():
		return 0
	case r.action == unknown:
		return 1
	}
	return 2
}

func rowsUnder(changes []*change) []row {
	sharers := map[string][]*change{}
	for _, c := range changes {
		for _, field := range c.fields {
			if known := sharers[field]; c.Action == update && (len(known) == 0 || known[len(known)-1] != c) {
				sharers[field] = append(known, c)
			}
		}
	}
	maps.DeleteFunc(sharers, func(_ string, sharing []*change) bool { return len(sharing) < fewestSharing })
	rows := sharedRows(sharers)
	for _, c := range changes {
		own := slices.DeleteFunc(slices.Clone(c.fields), func(field string) bool {
			return c.Action == update && sharers[field] != nil
		})
		if len(own) > 0 || len(c.fields) == 0 || c.remark() != "" {
			rows = append(rows, row{
				heading: c.heading, action: c.Action, title: titleOf(c), fields: own, changes: []*change{c},
			})
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return a.action.rank() - b.action.rank() })
	return rows
}

func titleOf(c *change) string {
	parts := []string{c.Key}
	if c.Address != c.heading {
		parts = append(parts, c.Address)
	}
	if remark := c.remark(); remark != "" && c.Action != none && c.Key != "" {
		parts = append(parts, "("+remark+")")
	} else {
		parts = append(parts, remark)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "  ")
}

// sharedRows returns a row for each set of objects that share fields, the largest first.
func sharedRows(sharers map[string][]*change) []row {
	var rows []row
	for _, field := range slices.Sorted(maps.Keys(sharers)) {
		sharing := sharers[field]
		at := slices.IndexFunc(rows, func(r row) bool { return slices.Equal(r.changes, sharing) })
		if at < 0 {
			at, rows = len(rows), append(rows, sharedRow(sharing))
		}
		rows[at].fields = append(rows[at].fields, field)
	}
	slices.SortStableFunc(rows, func(a, b row) int { return len(b.changes) - len(a.changes) })
	return rows
}

func sharedRow(sharing []*change) row {
	r := row{heading: sharing[0].heading, action: update, title: counted(len(sharing), "object"), changes: sharing}
	if len(sharing) > mostNamed {
		r.title += ": " + kindsOf(sharing)
		return r
	}
	for _, c := range sharing {
		r.members = append(r.members, cmp.Or(c.Key, c.Address))
	}
	return r
}

// kindsOf counts objects by kind, the commonest first.
func kindsOf(changes []*change) string {
	counts := map[string]int{}
	for _, c := range changes {
		kind, _, _ := strings.Cut(c.Key, "/")
		kind, _, _ = strings.Cut(kind, ".")
		counts[kind]++
	}
	kinds := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	if len(kinds) == 1 {
		return "all of the kind " + kinds[0]
	}
	var parts []string
	rest := len(changes)
	for _, kind := range kinds[:min(len(kinds), mostNamed)] {
		parts, rest = append(parts, fmt.Sprint(counts[kind], " ", kind)), rest-counts[kind]
	}
	if rest > 0 {
		parts = append(parts, counted(rest, "other"))
	}
	return strings.Join(parts, ", ")
}
