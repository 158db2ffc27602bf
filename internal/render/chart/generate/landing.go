package generate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/render/chart/place"
	"terraform-provider-kubernetes/internal/tree"
)

// A landing is a line of a field that depends on a call that draws.
type landing struct {
	draw.Place
	field *field
	line  int
	// unowned are the keys that it would have without an owner. They find a draw that was stored without one.
	unowned []string
	// call draws, and outer is the call whose result stands in the line. They differ if one is an argument of the other.
	call, outer draw.Call
	// isSummary means that the line holds a checksum, which tells of a change and is no value of its own.
	isSummary bool
}

// anyNumber counts the rivals in a checksum, which says nothing of whose value it covers.
const anyNumber = 1 << 20

// A tracer follows the lines of fields back to the calls that draw.
type tracer struct {
	*prober
	arguments []*text
	// seen has the landings with each finest key, and counts says how often such a key has been given out.
	seen   map[string][]*landing
	counts map[string]int
}

func (s *survey) findLandings() error {
	t := tracer{prober: s.newProber(), seen: map[string][]*landing{}, counts: map[string]int{}}
	texts := make([]*text, len(s.fields))
	for i, f := range s.fields {
		texts[i] = t.watch(f.textIn)
	}
	for _, call := range t.calls {
		t.arguments = append(t.arguments, t.watchArguments(call))
	}
	if err := t.probe(); err != nil {
		return err
	}
	s.landings = map[draw.Call][]*landing{}
	for i, f := range s.fields {
		f.isUnexplained = !texts[i].isExplained
		t.traceField(f, texts[i])
	}
	for _, alike := range t.seen {
		calls := map[draw.Call]bool{}
		for _, l := range alike {
			calls[l.call] = true
		}
		for _, l := range alike {
			l.Rivals += len(calls) - 1
		}
	}
	return nil
}

func (t tracer) traceField(f *field, text *text) {
	blank, twin := place.Lines(strings.Split(text.samples[0], "\n")), strings.Split(text.samples[1], "\n")
	for _, line := range slices.Sorted(maps.Keys(text.sources)) {
		hasLookalike, owner := blank.HasLookalike(line, twin), f.Owner(blank, line)
		keysOf := func(of string) []string {
			keys := f.Keys(blank, line, of)
			if hasLookalike {
				keys = keys[1:]
			}
			return t.numbered(keys)
		}
		for position, number := range text.sources[line] {
			l := landing{field: f, line: line, outer: t.calls[number], Place: draw.Place{Field: f.id, Rivals: len(text.sources[line]) - 1}}
			for n, found := range t.trace(l, number, map[int]bool{}) {
				of := fmt.Sprint(f.id.Object, found.call.Function, position, n)
				found.unowned = keysOf(of)
				if found.Keys = found.unowned; owner != "" {
					found.Keys = keysOf(of + owner)
				}
				finest := found.Keys[len(found.Keys)-2]
				f.landings, t.landings[found.call] = append(f.landings, found), append(t.landings[found.call], found)
				t.seen[finest] = append(t.seen[finest], found)
			}
		}
	}
}

// numbered adds a last key, for lines that only their order tells apart.
func (t tracer) numbered(keys []string) []string {
	finest := keys[len(keys)-1]
	t.counts[finest]++
	return append(keys, fmt.Sprint(finest, "#", t.counts[finest]-1))
}

// trace returns a landing for a call if it draws, and for each call that its arguments depend on.
func (t tracer) trace(l landing, number int, visited map[int]bool) (found []*landing) {
	if visited[number] {
		return nil
	}
	visited[number], l.call = true, t.calls[number]
	arguments := t.arguments[number]
	l.field.isUnexplained = l.field.isUnexplained || !arguments.isExplained
	if l.call.IsChecksum() && !l.field.IsSecretKey && (strings.Contains(arguments.samples[0], "\n") || isAnnotation(l.field.At)) {
		l.isSummary, l.Rivals = true, anyNumber
	}
	if !l.call.IsDerived() {
		found = append(found, new(l))
	}
	for _, line := range slices.Sorted(maps.Keys(arguments.sources)) {
		for _, source := range arguments.sources[line] {
			found = append(found, t.trace(l, source, visited)...)
		}
	}
	return found
}

func isAnnotation(path tree.Path) bool {
	return slices.Contains(path, tree.Step(tree.Key("annotations")))
}

func isPodAnnotation(path tree.Path) bool {
	end := len(path) - 1
	return end >= 3 && slices.Equal(path[end-3:end], tree.At("template", "metadata", "annotations"))
}

// asksForRestart reports whether a call lands in the annotations of pod templates, and nowhere else.
func (s *survey) asksForRestart(call draw.Call) bool {
	landings := s.landings[call]
	return !slices.ContainsFunc(landings, func(l *landing) bool { return !isPodAnnotation(l.field.At) }) &&
		slices.ContainsFunc(landings, func(l *landing) bool { return l.outer == call })
}
