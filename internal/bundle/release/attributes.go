package release

import (
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/tree"
)

// Notes returns the chart's notes in a state, or nil if it has no chart.
func (m Manager) Notes(r *state.Resource) any {
	if render, _ := m.Reader.Unpack(r.Render()); render != nil {
		return render.Notes
	}
	return nil
}

// mayRender reports whether the apply may store another render.
func mayRender(set *change.Set) bool {
	// The second plan of a replacement may have to render, although the first did not.
	return set.Rendering.Render != nil || set.Rendering.IsOpen || set.IsCreate && set.Config.Chart != nil
}

// PlannedNotes is unknown if the chart is rendered, unless it had no notes and has none.
func (m Manager) PlannedNotes(set *change.Set) any {
	notes := m.Notes(set.Config)
	staysEmpty := notes == "" && !set.IsCreate && !set.Rendering.IsOpen && m.Notes(set.Prior) == ""
	if mayRender(set) && !staysEmpty {
		return tree.Unknown{}
	}
	return notes
}

// PlannedRelease returns the attribute release, or nil if that stays. It names the version that the plan has found,
// so that Terraform stops an apply for which a range has come to mean another.
func (m Manager) PlannedRelease(set *change.Set) any {
	if !mayRender(set) {
		return nil
	}
	switch render, _ := m.Reader.Unpack(set.Rendering.Render); {
	case render == nil:
		return tree.Unknown{}
	case set.Rendering.Stands:
		// A takeover that repeats Helm's record must not replace what depends on the revision.
		return attributeOf(render.Chart, int64(render.Revision))
	default:
		return attributeOf(render.Chart, tree.Unknown{})
	}
}

// Installed returns the attribute release of a state, or nil if it has no chart.
func (m Manager) Installed(r *state.Resource) any {
	render, _ := m.Reader.Unpack(r.Render())
	if render == nil {
		return nil
	}
	about := render.Chart
	if about.Name == "" && r.Chart != nil {
		about = chart.Metadata{Name: r.Chart.Source.Name, Version: r.Chart.Source.Version}
	}
	return attributeOf(about, int64(render.Revision))
}

func attributeOf(about chart.Metadata, revision any) tree.Object {
	return tree.Object{"chart": about.Name, "version": about.Version, "app_version": about.AppVersion, "revision": revision}
}
