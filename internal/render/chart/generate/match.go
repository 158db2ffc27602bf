package generate

import (
	"cmp"
	"slices"

	"terraform-provider-kubernetes/internal/render/chart/draw"
)

// match returns, for each call that lands where an earlier draw did, the position of that draw. A key counts only if
// no other call and no other draw has it.
func (s *survey) match(earlier []draw.Draw) map[draw.Call]int {
	var all []*landing
	draws, calls := holders[int]{}, holders[draw.Call]{}
	for i, d := range earlier {
		for _, p := range d.Places {
			draws.add(p.Keys, i)
		}
	}
	for _, f := range s.fields {
		for _, l := range f.landings {
			calls.add(slices.Concat(l.Keys, l.unowned), l.call)
			all = append(all, l)
		}
	}
	slices.SortStableFunc(all, func(a, b *landing) int { return cmp.Compare(a.rank(), b.rank()) })
	matched, isTaken := map[draw.Call]int{}, map[int]bool{}
	for _, l := range all {
		for _, key := range slices.Concat(l.Keys, l.unowned) {
			_, isMatched := matched[l.call]
			if isMatched || s.erratic[l.call.Series] || len(calls[key]) != 1 || len(draws[key]) != 1 || isTaken[draws[key][0]] {
				continue
			}
			if i := draws[key][0]; !s.belongApart(l, key, earlier[i]) {
				matched[l.call], isTaken[i] = i, true
			}
		}
	}
	return matched
}

// holders has up to two of those that have a key.
type holders[T comparable] map[string][]T

func (h holders[T]) add(keys []string, holder T) {
	for _, key := range keys {
		if len(h[key]) < 2 && !slices.Contains(h[key], holder) {
			h[key] = append(h[key], holder)
		}
	}
}

// rank decides between calls that want the same draw.
func (l *landing) rank() int {
	if l.field.IsSecretKey {
		return 2 * l.Rivals
	}
	return 2*l.Rivals + 1
}

// belongApart reports whether a call and a draw meet at one place, but each has a surer one elsewhere. So a new
// tenant does not get the password of one that has left, through a list or a checksum of all passwords.
func (s *survey) belongApart(l *landing, key string, d draw.Draw) bool {
	rivals := max(l.Rivals, d.Places[slices.IndexFunc(d.Places, func(p draw.Place) bool { return slices.Contains(p.Keys, key) })].Rivals)
	return slices.ContainsFunc(s.landings[l.call], func(other *landing) bool { return other != l && other.Rivals < rivals }) &&
		slices.ContainsFunc(d.Places, func(p draw.Place) bool { return p.Rivals < rivals && !slices.Contains(p.Keys, key) })
}

func (s *survey) placesOf(call draw.Call) (places []draw.Place) {
	for _, l := range s.landings[call] {
		places = append(places, l.Place)
	}
	return places
}
