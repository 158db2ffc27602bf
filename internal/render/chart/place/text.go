package place

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/tree"
)

// mostLayers is how deep into base64 a text is followed.
const mostLayers = 3

// Readings returns a text, and what it holds in base64, once or several times.
func Readings(text string) []string {
	readings := []string{text}
	for range mostLayers {
		decoded, err := base64.StdEncoding.DecodeString(readings[len(readings)-1])
		if err != nil || len(decoded) == 0 {
			break
		}
		readings = append(readings, string(decoded))
	}
	return readings
}

func (f *Field) countLayers() {
	f.layers = mostLayers
	for _, sample := range append([]tree.Object{f.blank}, f.others...) {
		readings := Readings(Stored(sample, f.At))[1:]
		if binary := slices.IndexFunc(readings, isBinary); binary >= 0 {
			readings = readings[:binary]
		}
		f.layers = min(f.layers, len(readings))
	}
}

func isBinary(text string) bool {
	return !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
}

// Text returns the field of a manifest, which has it at a path, as a chart's author would read it.
func (f *Field) Text(manifest tree.Object, at tree.Path) string {
	return f.decoded(Stored(manifest, at))
}

// decoded makes one word of each certificate and key, so that a true one takes as much room as its stand-in.
func (f *Field) decoded(stored string) string {
	if f.layers > 0 {
		readings := Readings(stored)
		stored = readings[min(f.layers, len(readings)-1)]
	}
	return draw.PEM.ReplaceAllStringFunc(stored, func(block string) string { return digestOf(strings.Fields(block)) })
}

// Words cuts a line into runs of the characters of base64, and the single characters between them.
func Words(line string) (words []string) {
	isPart := func(c byte) bool {
		return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '/' <= c && c <= '9' || c == '+' || c >= utf8.RuneSelf
	}
	for start, end := 0, 1; start < len(line); end++ {
		if end == len(line) || !isPart(line[end-1]) || !isPart(line[end]) {
			words, start = append(words, line[start:end]), end
		}
	}
	return words
}

// Fits reports whether a former text differs from the current one only in what is generated. A generated part must
// keep its length if that is fixed, and the current text bears this out.
func (f *Field) Fits(former, current string, hasFixedLength bool) bool {
	if hasFixedLength && f.hasShape(current, sameLength) {
		return f.hasShape(former, sameLength)
	}
	return f.hasShape(former, anyLength)
}

func anyLength(string) string { return ".*" }

func sameLength(word string) string {
	const mostRepeats = 1000 // Go's patterns allow no more.
	if strings.Trim(word, "0123456789") == "" {
		return `\d+`
	}
	length := utf8.RuneCountInString(word)
	return strings.Repeat(fmt.Sprintf(".{%d}", mostRepeats), length/mostRepeats) + fmt.Sprintf(".{%d}", length%mostRepeats)
}

// hasShape compares a text with the blank one, in which wildcard gives the pattern for each word that is generated.
func (f *Field) hasShape(text string, wildcard func(word string) string) bool {
	lines, samples := strings.Split(text, "\n"), [][]string{}
	for _, sample := range append([]tree.Object{f.blank}, f.others...) {
		if samples = append(samples, strings.Split(f.Text(sample, f.At), "\n")); len(samples[len(samples)-1]) != len(lines) {
			return false
		}
	}
	for i, line := range lines {
		if line == samples[0][i] {
			continue
		}
		var variants [][]string
		for _, sample := range samples {
			variants = append(variants, Words(sample[i]))
		}
		if matches, _ := regexp.MatchString("^"+patternOf(variants, wildcard)+"$", line); !matches {
			return false
		}
	}
	return true
}

// patternOf takes the words of one line in each sample.
func patternOf(variants [][]string, wildcard func(word string) string) (pattern string) {
	blank := variants[0]
	isAligned := !slices.ContainsFunc(variants, func(words []string) bool { return len(words) != len(blank) })
	for i, word := range blank {
		switch {
		case !slices.ContainsFunc(variants, func(words []string) bool { return i >= len(words) || words[i] != word }):
			pattern += regexp.QuoteMeta(word)
		case isAligned:
			pattern += wildcard(word)
		default:
			return pattern + ".*"
		}
	}
	return pattern
}
