package spelling

import (
	"iter"
	"slices"
	"strings"
)

// A Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// A Finder looks for many texts at once, in a time that hardly depends on their number.
// In a distinctive one it overlooks case, white space and backslashes, so that
// no indenting, folding or second quoting hides it. A nil Finder finds nothing.
type Finder struct {
	// short texts are looked for as they are, one by one.
	short []string
	// byStart has the others, folded, by their first eight bytes.
	byStart map[uint64][]string
	// likely spares most look-ups in byStart.
	likely [1 << 16]bool
}

// NewFinder returns nil if there is nothing to look for.
func NewFinder(texts []string) *Finder {
	if len(texts) == 0 {
		return nil
	}
	f := &Finder{byStart: map[uint64][]string{}}
	for _, text := range distinct(slices.Clone(texts)) {
		folded := fold(text)
		if len(folded) < Distinctive {
			f.short = append(f.short, text)
			continue
		}
		var start uint64
		for i := range Distinctive {
			start = start<<8 | uint64(folded[i])
		}
		f.byStart[start], f.likely[slot(start)] = append(f.byStart[start], folded), true
	}
	return f
}

// slot is Fibonacci hashing.
func slot(start uint64) uint64 { return start * 0x9e3779b97f4a7c15 >> 48 }

func isOverlooked(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == '\\' }

func fold(text string) string {
	var folded strings.Builder
	folded.Grow(len(text))
	for _, c := range []byte(text) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if !isOverlooked(c) {
			folded.WriteByte(c)
		}
	}
	return folded.String()
}

// matches yields spans of a folded text.
func (f *Finder) matches(folded string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		var window uint64
		for i := range len(folded) {
			window = window<<8 | uint64(folded[i])
			start := i + 1 - Distinctive
			if start < 0 || !f.likely[slot(window)] {
				continue
			}
			for _, wanted := range f.byStart[window] {
				if strings.HasPrefix(folded[start:], wanted) && !yield(Span{start, start + len(wanted)}) {
					return
				}
			}
		}
	}
}

// Finds reports whether a text holds any of the finder's.
func (f *Finder) Finds(text string) bool {
	if f == nil {
		return false
	}
	if len(text) >= Distinctive {
		for range f.matches(fold(text)) {
			return true
		}
	}
	return slices.ContainsFunc(f.short, func(short string) bool { return strings.Contains(text, short) })
}

// Spans returns where a text holds the finder's. They are in no order, and may overlap.
func (f *Finder) Spans(text string) []Span {
	if !f.Finds(text) {
		return nil
	}
	var spans []Span
	var unfolded []int
	for i := range len(text) {
		if !isOverlooked(text[i]) {
			unfolded = append(unfolded, i)
		}
		for _, short := range f.short {
			if strings.HasPrefix(text[i:], short) {
				spans = append(spans, Span{i, i + len(short)})
			}
		}
	}
	for span := range f.matches(fold(text)) {
		spans = append(spans, Span{unfolded[span.Start], unfolded[span.End-1] + 1})
	}
	return spans
}

// Replace puts one replacement in the place of each run of spans that overlap, so that no secret is left in part.
func Replace(text string, spans []Span, replacement string) string {
	var result strings.Builder
	done := 0
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return a.Start - b.Start }) {
		if span.Start >= done {
			result.WriteString(text[done:span.Start] + replacement)
		}
		done = max(done, span.End)
	}
	return result.String() + text[done:]
}
