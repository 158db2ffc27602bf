package bundle

import (
	"cmp"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/tree"
)

// A Chart is the block of that name.
type Chart struct {
	Source      chart.Source
	Values, Set any
	APIVersions []string
	// Unknown means that some of it is not known yet.
	Unknown bool
}

func (r *Resource) release() chart.Release {
	return chart.Release{
		Name: r.Name, Namespace: cmp.Or(r.Namespace, kinds.DefaultNamespace),
		Source: r.Chart.Source, Values: r.Chart.Values, Set: r.Chart.Set, APIVersions: r.Chart.APIVersions,
	}
}

// checkReleaseNamespace holds a new release to the rule for an object that names no namespace. Its
// objects do name one, since the chart has been told "default".
func (e *Engine) checkReleaseNamespace(config *Resource, declared *contents) error {
	client, _ := e.steps.Cluster()
	for _, it := range declared.items {
		if client != nil && config.Namespace == "" && it.inChart && it.ref.Namespace == kinds.DefaultNamespace {
			if err := client.CheckDefaultNamespace(); err != nil {
				return fmt.Errorf("for its chart, %w", err)
			}
		}
	}
	return nil
}

// hasChart is also true of a release that is taken over, whose state has no arguments yet.
func (r *Resource) hasChart() bool { return r.Chart != nil || r.Memory.FromHelm }

// renderOf returns the render that goes with a state or a planned configuration, or nil.
func (e *Engine) renderOf(r *Resource) (*chart.Render, error) {
	if r == nil || !r.hasChart() || r.Memory.Render == nil {
		return nil, nil
	}
	render, err := e.renders.get(string(r.Memory.Render), func() (*chart.Render, error) {
		return chart.Unpack(r.Memory.Render)
	})
	if err != nil {
		return nil, fmt.Errorf("the chart in its private state is damaged: %w. Remove the resource from state and apply", err)
	}
	return render, nil
}

// pack returns a render as private state holds it, and saves this run from unpacking it.
func (e *Engine) pack(render *chart.Render) []byte {
	packed := render.Pack()
	e.renders.set(string(packed), render)
	return packed
}

// Notes returns the chart's notes in a state, or nil if it has no chart.
func (e *Engine) Notes(state *Resource) any {
	if render, _ := e.renderOf(state); render != nil {
		return render.Notes
	}
	return nil
}

// Installed returns the attribute release of a state, or nil if it has no chart.
func (e *Engine) Installed(state *Resource) any {
	render, _ := e.renderOf(state)
	if render == nil {
		return nil
	}
	about := render.Chart
	if about.Name == "" && state.Chart != nil {
		about = chart.Metadata{Name: state.Chart.Source.Name, Version: state.Chart.Source.Version}
	}
	return tree.Object{"chart": about.Name, "version": about.Version, "app_version": about.AppVersion, "revision": int64(render.Revision)}
}

// addChart comes first, so that a fault names the chart's object as the earlier one.
func (r *reader) addChart() {
	render, err := r.engine.renderOf(r.resource)
	if r.contents.partial = r.contents.partial || r.resource.Unknown.Render; render == nil {
		r.faults = append(r.faults, err)
		return
	}
	r.contents.render = render
	for _, object := range render.Objects {
		earlier := len(r.found)
		r.addObject(object.Manifest, object.File)
		for _, found := range r.found[earlier:] {
			found.text, found.inChart, found.inCRDs, found.marks = "chart", true, object.InCRDs, object.Marks
		}
	}
}

// isOutlined is nil while that is unknown.
func (e *Engine) isOutlined(r *Resource) *bool {
	if r.Outline == nil && r.hasChart() {
		return new(true)
	}
	return cmp.Or(r.Outline, e.options.Outline)
}

// check finds the faults that need neither the chart nor a cluster.
func (r *Resource) check() error {
	switch {
	case r.Chart == nil && r.Manifests == nil:
		return errors.New("it has neither manifests nor a chart block. Give one, or both")
	case r.Chart == nil || r.Chart.Unknown:
		return nil
	}
	return r.release().Check()
}
