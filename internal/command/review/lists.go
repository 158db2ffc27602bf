package review

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
)

const reordered = "the order changes"

// namingKeys are those by which lists tell their items apart. A volume may be mounted twice under one name.
var namingKeys = []string{"name", "mountPath", "alert", "record", "port", "containerPort", "host", "key"}

func (d *differ) lists(path string, before, after []any) {
	for _, key := range namingKeys {
		was, wasNamed := namesOf(before, key)
		if is, isNamed := namesOf(after, key); wasNamed && isNamed {
			d.namedItems(path, before, after, was, is)
			return
		}
	}
	d.items(path, before, after, func(i int) string { return fmt.Sprintf("%s[%d]", path, i) })
}

// namesOf returns each item's value of key, and whether those tell all items apart.
func namesOf(list []any, key string) ([]string, bool) {
	names := make([]string, len(list))
	for i, item := range list {
		name := tree.At(key).Get(item)
		if names[i], _ = tree.ScalarText(name); names[i] == "" || isHidden(name) {
			return nil, false
		}
	}
	return names, len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(list)
}

func (d *differ) namedItems(path string, before, after []any, was, is []string) {
	var order []int
	for i, name := range was {
		if !slices.Contains(is, name) {
			d.say(path+"["+name+"]", "removed")
		} else {
			order = append(order, slices.Index(is, name))
			d.compare(path+"["+name+"]", before[i], after[order[len(order)-1]])
		}
	}
	for i, name := range is {
		if !slices.Contains(was, name) {
			d.compare(path+"["+name+"]", nil, after[i])
		}
	}
	if !slices.IsSorted(order) {
		d.say(path, reordered)
	}
}

// items compares what has no names, such as arguments or the lines of a text. It sets aside the items
// that both have, so that an insertion is one change. If as many went as came, they are paired.
func (d *differ) items(path string, before, after []any, pathOf func(i int) string) {
	went, came, inOrder := unmatched(before, after)
	if len(went) == len(came) {
		for i := range went {
			d.compare(pathOf(came[i]), before[went[i]], after[came[i]])
		}
	} else {
		// An item that went may be the old value of one that is hidden now.
		hides := slices.ContainsFunc(came, func(i int) bool { return len(tree.Find(after[i], isHidden)) > 0 })
		for _, i := range went {
			if hides {
				d.compare(pathOf(i), hide(before[i]), nil)
			} else {
				d.compare(pathOf(i), before[i], nil)
			}
		}
		for _, i := range came {
			d.compare(pathOf(i), nil, after[i])
		}
	}
	if !inOrder {
		d.say(path, reordered)
	}
}

// unmatched returns the indexes of the items that only one list has, and whether the others keep their order.
func unmatched(before, after []any) (went, came []int, inOrder bool) {
	// Equal ends go first, or a repeated item, such as an empty line, would be matched with the wrong twin.
	start, endBefore, endAfter := 0, len(before), len(after)
	for start < min(endBefore, endAfter) && tree.Equal(before[start], after[start]) {
		start++
	}
	for start < min(endBefore, endAfter) && tree.Equal(before[endBefore-1], after[endAfter-1]) {
		endBefore, endAfter = endBefore-1, endAfter-1
	}
	free := map[uint64][]int{}
	for i := start; i < endBefore; i++ {
		hash := tree.Hash(before[i])
		free[hash] = append(free[hash], i)
	}
	var matched []int
	for i := start; i < endAfter; i++ {
		hash := tree.Hash(after[i])
		if twins := free[hash]; len(twins) > 0 && tree.Equal(before[twins[0]], after[i]) {
			matched, free[hash] = append(matched, twins[0]), twins[1:]
		} else {
			came = append(came, i)
		}
	}
	for _, twins := range free {
		went = append(went, twins...)
	}
	slices.Sort(went)
	return went, came, slices.IsSorted(matched)
}

func linesOf(text any) []any {
	var lines []any
	for line := range strings.SplitSeq(as[string](text), "\n") {
		lines = append(lines, line)
	}
	return lines
}
