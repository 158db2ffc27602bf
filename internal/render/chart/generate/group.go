package generate

import (
	"slices"

	"terraform-provider-kubernetes/internal/render/chart/draw"
)

// newDrawsOf returns the calls that give a field a new draw. A template stands for its calls whose landings are not known.
func (k *keeper) newDrawsOf(f *field) (calls []draw.Call) {
	for _, l := range f.landings {
		if k.isNew(l) {
			calls = append(calls, l.call)
		}
	}
	if k.isErratic(f) {
		calls = append(calls, draw.Call{Series: draw.Series{Template: k.blank.Objects[f.object].File}})
	}
	if f.isUnexplained {
		calls = append(calls, draw.Call{})
	}
	return calls
}

func (k *keeper) isErratic(f *field) bool {
	for series := range k.erratic {
		if f.isDrawn && series.Template == k.blank.Objects[f.object].File {
			return true
		}
	}
	return slices.ContainsFunc(f.landings, func(l *landing) bool { return k.erratic[l.call.Series] })
}

// groups returns the fields with new draws. Those that share one are in one group, and stay or change together.
// A checksum of many values does not tie them to each other.
func (k *keeper) groups() (groups [][]*field) {
	sharers, isGrouped := map[draw.Call][]*field{}, map[*field]bool{}
	for _, f := range k.fields {
		for _, call := range k.newDrawsOf(f) {
			sharers[call] = append(sharers[call], f)
		}
	}
	for _, signalsToo := range []bool{false, true} {
		for _, first := range k.fields {
			if isGrouped[first] || first.isSignal() != signalsToo || k.newDrawsOf(first) == nil {
				continue
			}
			isGrouped[first] = true
			groups = append(groups, k.gather(first, sharers, isGrouped))
		}
	}
	return groups
}

func (k *keeper) gather(first *field, sharers map[draw.Call][]*field, isGrouped map[*field]bool) []*field {
	group := []*field{first}
	for i := 0; i < len(group); i++ {
		if group[i].isSignal() && !first.isSignal() {
			continue
		}
		for _, call := range k.newDrawsOf(group[i]) {
			for _, f := range sharers[call] {
				if !isGrouped[f] {
					group, isGrouped[f] = append(group, f), true
				}
			}
			delete(sharers, call)
		}
	}
	return group
}
