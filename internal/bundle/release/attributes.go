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

// PlannedNotes is unknown if the chart is rendered.
func (m Manager) PlannedNotes(set *change.Set) any {
	// The second plan of a replacement may have to render, although the first did not.
	if set.Rendering.Render != nil || set.Rendering.IsOpen || set.IsCreate && set.Config.Chart != nil {
		return tree.Unknown{}
	}
	return m.Notes(set.Config)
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
	return tree.Object{"chart": about.Name, "version": about.Version, "app_version": about.AppVersion, "revision": int64(render.Revision)}
}
