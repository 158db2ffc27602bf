package generate

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/render/chart/place"
)

// Before 0.2.0, a draw was stored with its template, and with the paths at which its very text was found. A migration
// tries such draws on the calls. It gives a draw the places of the call with which it repeats a line of the last render.

// mostTries bounds how far from its position among its like a draw is looked for.
const mostTries = 17

type migration struct {
	*casting
	// candidates has the draws that each call may have had, and rank its position among the calls with the same ones.
	candidates map[draw.Call][]int
	rank       map[draw.Call]int
	found      map[draw.Call]int
	isTaken    map[int]bool
}

func (c *casting) migrated() []draw.Draw {
	m := migration{casting: c, candidates: map[draw.Call][]int{}, rank: map[draw.Call]int{}, found: map[draw.Call]int{}, isTaken: map[int]bool{}}
	m.findCandidates()
	for try := range mostTries {
		// The distances are 0, -1, 1, -2, 2 and so on.
		if guesses := m.guesses((try + 1) / 2 * (1 - try%2*2)); len(guesses) > 0 {
			m.try(guesses)
		}
	}
	draws := slices.Clone(c.Earlier)
	for i := range draws {
		draws[i].Template, draws[i].Places = "", nil
	}
	for call, i := range m.found {
		draws[i].Places = c.placesOf(call)
	}
	m.addUnplaced(draws)
	return draws
}

// A trail is what the stored draws of a call must have: a field in which they were found, or else a template.
type trail struct {
	function string
	field    draw.Field
	template string
}

func (m migration) findCandidates() {
	byTrail, counts := map[trail][]int{}, map[trail]int{}
	for i, d := range m.Earlier {
		for _, p := range d.Places {
			t := trail{function: d.Function, field: p.Field}
			byTrail[t] = append(byTrail[t], i)
		}
		if t := (trail{function: d.Function, template: d.Template}); d.Places == nil {
			// The template may have been renamed.
			if m.blank.Counts[draw.Series{Template: d.Template, Function: d.Function}] == 0 {
				t.template = ""
			}
			byTrail[t] = append(byTrail[t], i)
		}
	}
	for _, u := range m.blank.Uses {
		trails := m.trailsOf(u.Call)
		if at := slices.IndexFunc(trails, func(t trail) bool { return byTrail[t] != nil }); at >= 0 {
			m.candidates[u.Call], m.rank[u.Call] = byTrail[trails[at]], counts[trails[at]]
			counts[trails[at]]++
		}
	}
}

func (m migration) trailsOf(call draw.Call) (trails []trail) {
	for _, l := range m.landings[call] {
		if f := l.field; f.formerAt != nil && l.outer == call {
			at := draw.Field{Object: m.identity(f.former).String(), Path: place.StoredPath(f.former, f.formerAt).String()}
			trails = append(trails, trail{function: call.Function, field: at})
		}
	}
	return append(trails, trail{function: call.Function, template: call.Template}, trail{function: call.Function})
}

// guesses gives each open call that lands in an existing field the candidate at a distance from its rank.
func (m migration) guesses(distance int) map[draw.Call]int {
	guesses := map[draw.Call]int{}
	for call, candidates := range m.candidates {
		_, isFound := m.found[call]
		at := m.rank[call] + distance
		exists := slices.ContainsFunc(m.landings[call], func(l *landing) bool { return l.field.formerAt != nil })
		if !isFound && exists && at >= 0 && at < len(candidates) && !m.isTaken[candidates[at]] {
			guesses[call] = candidates[at]
		}
	}
	return guesses
}

func (m migration) try(guesses map[draw.Call]int) {
	given, isUsed := maps.Clone(guesses), map[draw.Call]bool{}
	maps.Copy(given, m.found)
	r, err := m.run(func(u *draw.Use) (draw.Draw, error) {
		if i, isGiven := given[u.Call]; isGiven && m.Earlier[i].Arguments == u.Digest() {
			isUsed[u.Call] = true
			return m.Earlier[i], nil
		}
		return u.StandIn(0), nil
	}, m.blank.Now, false)
	if err != nil {
		return
	}
	for _, u := range r.Uses {
		i, isGuessed := guesses[u.Call]
		if isGuessed && isUsed[u.Call] && !m.isTaken[i] && slices.ContainsFunc(m.landings[u.Call], func(l *landing) bool { return repeatsLine(l, r) }) {
			m.found[u.Call], m.isTaken[i] = i, true
		}
	}
}

// repeatsLine reports whether a run has a landing's line as it was. One that looks like another must also be in
// its old surroundings.
func repeatsLine(l *landing, r *run) bool {
	f := l.field
	lines, former := strings.Split(f.textIn(r), "\n"), strings.Split(f.formerText(), "\n")
	if f.formerAt == nil || l.line >= len(lines) {
		return false
	}
	at := slices.IndexFunc(former, func(line string) bool { return strings.TrimSpace(line) == strings.TrimSpace(lines[l.line]) })
	hasLike := slices.ContainsFunc(f.landings, func(other *landing) bool { return other.line != l.line && other.unowned[0] == l.unowned[0] })
	if at < 0 {
		return false
	}
	now, then := f.Keys(lines, l.line, ""), f.Keys(former, at, "")
	return now[0] == then[0] && (!hasLike || now[2] == then[2])
}

// addUnplaced says of the draws that are left that a field may hold them, if it holds others that were found. A field
// with none has no draws at hand.
func (m migration) addUnplaced(draws []draw.Draw) {
	for _, f := range m.fields {
		if !slices.ContainsFunc(f.landings, func(l *landing) bool { _, isFound := m.found[l.call]; return isFound }) {
			continue
		}
		for _, l := range f.landings {
			if _, isFound := m.found[l.call]; !isFound && slices.ContainsFunc(m.candidates[l.call], func(i int) bool { return !m.isTaken[i] }) {
				left := m.candidates[l.call][slices.IndexFunc(m.candidates[l.call], func(i int) bool { return !m.isTaken[i] })]
				draws[left].Places = append(draws[left].Places, draw.Place{Field: f.id})
			}
		}
	}
}
