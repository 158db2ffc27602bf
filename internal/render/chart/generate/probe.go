package generate

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/render/chart/place"
)

// mostSolos bounds the runs that change one call each.
const mostSolos = 64

// A prober finds the calls that texts depend on. It numbers the calls, and makes one run for each bit of those numbers,
// in which the calls with that bit get their result of the twin run. A part of a text that depends on one call is then
// either as in the blank run or as in the twin, and so spells the number. A thousand calls take ten runs.
//
// A checksum would mix its draws past telling. So it counts as a call of its own, whose argument is one more text.
type prober struct {
	*survey
	calls []draw.Call
	texts []*text
}

// A text is a field, or the arguments of a call.
type text struct {
	in func(*run) string
	// samples are of the blank run, the twin, and each probe.
	samples []string
	// sources has, for each line of the blank one, the numbers of the calls that it depends on, from left to right.
	sources     map[int][]int
	isExplained bool
}

func (s *survey) newProber() *prober {
	p := &prober{survey: s}
	for _, u := range s.blank.Uses {
		if other := s.twin.byCall[u.Call]; !u.IsDerived() || other != nil && other.Result.Value != u.Result.Value {
			p.calls = append(p.calls, u.Call)
		}
	}
	return p
}

func (p *prober) watch(in func(*run) string) *text {
	t := &text{in: in, samples: []string{in(p.blank), in(p.twin)}, isExplained: true}
	if t.samples[0] != t.samples[1] {
		p.texts = append(p.texts, t)
	}
	return t
}

func (p *prober) watchArguments(call draw.Call) *text {
	return p.watch(func(r *run) string {
		if u := r.byCall[call]; u != nil {
			return fmt.Sprint(u.Arguments)
		}
		return ""
	})
}

// mixed runs the templates with the twin's results for some calls, and the blank run's for all others.
func (p *prober) mixed(changes func(number int) bool) (*run, error) {
	changed := map[draw.Call]*draw.Use{}
	for number, call := range p.calls {
		if changes(number) {
			changed[call] = p.twin.byCall[call]
		}
	}
	return p.run(func(u *draw.Use) (draw.Draw, error) {
		for _, known := range []*draw.Use{changed[u.Call], p.blank.byCall[u.Call]} {
			if known != nil {
				return known.Result, nil
			}
		}
		return u.StandIn(0), nil
	}, p.blank.Now, false)
}

// probe finds the sources of the texts that are watched.
func (p *prober) probe() error {
	if p.noteErratic(p.twin); len(p.texts) == 0 {
		return nil
	}
	for bit := range bits.Len(uint(len(p.calls) - 1)) {
		r, err := p.mixed(func(number int) bool { return number>>bit&1 == 1 })
		if err != nil {
			return err
		}
		p.noteErratic(r)
		for _, t := range p.texts {
			t.samples = append(t.samples, t.in(r))
		}
	}
	var open []*text
	for _, t := range p.texts {
		if p.explain(t); !t.isExplained || len(p.erratic) > 0 {
			t.sources, t.isExplained, open = map[int][]int{}, false, append(open, t)
		}
	}
	if len(open) == 0 || len(p.calls) > mostSolos {
		return nil
	}
	return p.solos(open)
}

func (p *prober) explain(t *text) {
	t.sources = map[int][]int{}
	lines := split(t.samples, func(text string) []string { return strings.Split(text, "\n") })
	t.isExplained = lines != nil
	for i, line := range lines {
		sources, isExplained := p.sourcesOfLine(line)
		if t.isExplained = t.isExplained && isExplained; sources != nil {
			t.sources[i] = sources
		}
	}
}

// sourcesOfLine tries the whole line, then each word, and then each character of a word.
func (p *prober) sourcesOfLine(samples []string) (sources []int, isExplained bool) {
	if !varies(samples) {
		return nil, true
	}
	words := split(samples, place.Words)
	if _, isSingle := p.spelled(samples); isSingle || words == nil {
		words = [][]string{samples}
	}
	for _, word := range words {
		found := p.sourcesOfWord(word)
		if found == nil && varies(word) {
			return nil, false
		}
		for _, number := range found {
			if !slices.Contains(sources, number) {
				sources = append(sources, number)
			}
		}
	}
	return sources, true
}

// sourcesOfWord passes over characters that are mixed, as those of base64 are where two draws meet.
func (p *prober) sourcesOfWord(samples []string) (sources []int) {
	if number, isSingle := p.spelled(samples); isSingle {
		return []int{number}
	}
	for _, character := range split(samples, func(word string) []string { return strings.Split(word, "") }) {
		if number, isSingle := p.spelled(character); isSingle {
			sources = append(sources, number)
		}
	}
	return sources
}

func (p *prober) spelled(samples []string) (number int, isSingle bool) {
	for bit, sample := range samples[2:] {
		if sample == samples[1] {
			number |= 1 << bit
		} else if sample != samples[0] {
			return 0, false
		}
	}
	return number, samples[0] != samples[1] && number < len(p.calls)
}

func varies(samples []string) bool {
	return slices.ContainsFunc(samples, func(sample string) bool { return sample != samples[0] })
}

// split returns the samples of each part, or nil if they have not equally many.
func split(samples []string, cut func(string) []string) (parts [][]string) {
	for i, sample := range samples {
		pieces := cut(sample)
		if i == 0 {
			parts = make([][]string, len(pieces))
		} else if len(pieces) != len(parts) {
			return nil
		}
		for j, piece := range pieces {
			parts[j] = append(parts[j], piece)
		}
	}
	return parts
}

// solos changes one call at a time. That explains any text, such as the sum of two random numbers.
func (p *prober) solos(texts []*text) error {
	for number := range p.calls {
		r, err := p.mixed(func(other int) bool { return other == number })
		if err != nil {
			return err
		}
		for _, t := range texts {
			blank, changed := strings.Split(t.samples[0], "\n"), strings.Split(t.in(r), "\n")
			for i, line := range blank {
				if len(changed) != len(blank) && i == 0 || len(changed) == len(blank) && changed[i] != line {
					t.sources[i], t.isExplained = append(t.sources[i], number), true
				}
			}
		}
	}
	return nil
}
