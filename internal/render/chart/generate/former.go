package generate

import (
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/render/chart/place"
	"terraform-provider-kubernetes/internal/tree"
)

// An object's former is what an earlier render made of it: as the last render has it, or else as the cluster does.

// findFormers gives each field the value that it has had.
func (c *casting) findFormers() {
	c.previous = map[kinds.Identity][]Object{}
	for _, o := range c.Previous {
		c.previous[c.identity(o.Manifest)] = append(c.previous[c.identity(o.Manifest)], o)
	}
	var wanted []int
	for i := range c.blank.Objects {
		if slices.ContainsFunc(c.fieldsOf[i], func(f *field) bool { return f.isDrawn || c.Repeats }) {
			wanted = append(wanted, i)
		}
	}
	for i, former := range c.formersOf(wanted) {
		generated := &tree.PathSet{}
		for _, path := range former.Generated {
			generated.Add(place.StoredPath(former.Manifest, path))
		}
		for _, f := range c.fieldsOf[i] {
			// A value that the configuration gave is not the chart's to keep.
			if at := f.In(former.Manifest); at != nil && (generated.Overlap(place.StoredPath(former.Manifest, at)) || kinds.Naming.Contain(at)) {
				f.former, f.formerAt = former.Manifest, at
			}
		}
	}
}

// formersOf takes positions in the blank run.
func (c *casting) formersOf(objects []int) map[int]Object {
	formers, unnamed := map[int]Object{}, c.previousWithOtherNames()
	var missing []int
	var refs []kinds.Ref
	for _, i := range objects {
		manifest := c.blank.Objects[i].Manifest
		ref, candidates := kinds.RefOf(manifest), c.previous[c.identity(manifest)]
		name := slices.IndexFunc(c.fieldsOf[i], func(f *field) bool { return slices.Equal(f.At, kinds.NamePath) })
		switch {
		case name >= 0:
			f := c.fieldsOf[i][name]
			if at := slices.IndexFunc(unnamed, func(o Object) bool {
				return kinds.RefOf(o.Manifest).Kind == ref.Kind && f.Fits(f.Text(o.Manifest, f.At), ref.Name, !f.isTimed)
			}); at >= 0 {
				formers[i], unnamed = unnamed[at], slices.Concat(unnamed[:at], unnamed[at+1:])
			}
		case candidates != nil:
			formers[i] = candidates[max(0, slices.IndexFunc(candidates, func(o Object) bool { return HookEvents(o.Manifest) == HookEvents(manifest) }))]
		case ref.Name != "":
			ref.Namespace = c.identity(manifest).Namespace
			missing, refs = append(missing, i), append(refs, ref)
		}
	}
	if refs != nil {
		for n, live := range c.Templates.Existing(refs) {
			if live != nil {
				formers[missing[n]] = Object{Manifest: live, Generated: Everything}
			}
		}
	}
	return formers
}

// previousWithOtherNames returns the objects of the last render whose names may have been generated.
func (c *casting) previousWithOtherNames() []Object {
	isRendered := map[kinds.Identity]bool{}
	for _, o := range c.blank.Objects {
		isRendered[c.identity(o.Manifest)] = true
	}
	return slices.DeleteFunc(slices.Clone(c.Previous), func(o Object) bool { return isRendered[c.identity(o.Manifest)] })
}

func (f *field) formerText() string { return f.Text(f.former, f.formerAt) }

// readBack returns the results that a call may have had, by the fields for which no draws are at hand: a text
// that fills a whole field, or a certificate or a salted hash anywhere in one.
func (c *casting) readBack(u *draw.Use) (found []draw.Draw) {
	var texts []string
	for _, l := range c.landings[u.Call] {
		f := l.field
		if f.formerAt == nil || !c.lacksDraws(f) || l.outer != u.Call && !l.outer.IsDerived() {
			continue
		}
		formers := place.Readings(place.Stored(f.former, f.formerAt))
		texts = append(texts, formers...)
		for layer, blank := range place.Readings(place.Stored(c.blank.aligned[f.object], f.At)) {
			if standIn := u.Result.Value; layer < len(formers) && u.Result.Key == "" && strings.TrimSpace(blank) == strings.TrimSpace(standIn) {
				found = append(found, draw.Draw{Value: withEndingOf(standIn, blank, formers[layer])})
			}
		}
	}
	return append(found, u.Seek(texts)...)
}

// withEndingOf undoes in a former text what the template has done to the line breaks after a stand-in.
func withEndingOf(standIn, blank, former string) string {
	ending := func(text string) string { return text[len(strings.TrimRight(text, "\n")):] }
	return strings.TrimSuffix(former, ending(blank)) + ending(standIn)
}

// lacksDraws reports whether a field may hold a value whose draw is not at hand.
func (c *casting) lacksDraws(f *field) bool {
	held := c.held[f.id]
	return len(held) == 0 || slices.ContainsFunc(held, func(i int) bool { return c.earlier[i].Function == "" })
}
