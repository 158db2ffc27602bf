package stream

import (
	"errors"
	"iter"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A parsed document is not yet known to be an object.
type parsed struct {
	value any
	line  int
	// respelled is [Document.Respelled].
	respelled tree.Paths
	// outline is put off because most callers never need one.
	outline func() *Outline
}

// A parsedSection holds the documents of a section, up to its first fault.
type parsedSection struct {
	section
	documents []parsed
	fault     *TextError
}

// batchSize bounds how many sections are parsed ahead of the reader, and with
// that the memory that their syntax takes.
const batchSize = 256

// parseSections parses the sections of a stream side by side, and yields them in order.
//
// All sections share one allowance for aliases. So that the same section always
// uses it up, those that need any of it are parsed again, one after another.
func parseSections(text string) iter.Seq[parsedSection] {
	return func(yield func(parsedSection) bool) {
		allowance := maxAliased
		for batch := range batches(sections(text)) {
			for _, s := range parseWithoutAliases(batch) {
				if s.fault != nil && errors.Is(s.fault, ErrAliases) {
					s.documents, s.fault = s.parse(&allowance)
				}
				if !yield(s) {
					return
				}
			}
		}
	}
}

func batches(all iter.Seq[section]) iter.Seq[[]section] {
	return func(yield func([]section) bool) {
		var batch []section
		for s := range all {
			if batch = append(batch, s); len(batch) < batchSize {
				continue
			}
			if !yield(batch) {
				return
			}
			batch = nil
		}
		yield(batch)
	}
}

func parseWithoutAliases(batch []section) []parsedSection {
	results := make([]parsedSection, len(batch))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(batch)) {
		workers.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(batch)); i = taken.Add(1) - 1 {
				results[i] = batch[i].parseRecovering()
			}
		})
	}
	workers.Wait()
	return results
}

// parseRecovering makes a fault of a panic, which in a goroutine of its own would end the provider.
func (s section) parseRecovering() parsedSection {
	result := parsedSection{section: s}
	if err := report.Recovering(func() error {
		result.documents, result.fault = s.parse(new(0))
		return nil
	}); err != nil {
		result.fault = &TextError{Line: s.line, Err: err}
	}
	return result
}

// parse takes what aliases add to the section from the allowance.
func (s section) parse(allowance *int) ([]parsed, *TextError) {
	if fault := s.checkSeparator(); fault != nil {
		return nil, fault
	}
	if !strings.HasPrefix(strings.TrimSpace(s.text), "{") {
		return s.parseYAML(allowance)
	}
	asJSON, jsonFault := parseJSON(s)
	if jsonFault == nil || errors.Is(jsonFault, tree.ErrTooDeep) {
		return asJSON, jsonFault
	}
	// YAML's flow style starts with a brace too.
	asYAML, yamlFault := s.parseYAML(allowance)
	if yamlFault != nil && !errors.Is(yamlFault, ErrAliases) && meantAsJSON.MatchString(s.text) {
		return asJSON, jsonFault
	}
	return asYAML, yamlFault
}
