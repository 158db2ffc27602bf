package bundle

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A chart is rendered only when something calls for it. Until then the render in private state stands, so an
// empty plan and a destroy need no chart.

// A rendering is what a plan has done about a chart. It passes to the apply.
type rendering struct {
	// Render is the new one, if there is one.
	Render []byte `json:"render,omitempty"`
	// IsRepair means that it only follows a change in an object that the chart looks up.
	IsRepair bool `json:"repair,omitempty"`
	// IsOpen means that the plan could not name the objects, so that the apply has to decide the steps.
	IsOpen bool `json:"open,omitempty"`
}

// prepare renders a configuration's chart if that is due, and returns the change.
func (e *Engine) prepare(ctx context.Context, prior, config *Resource) (*change, error) {
	config.Memory.Render = prior.lastRender()
	done, err := e.render(ctx, prior, config)
	return e.changeAfter(done, prior, config), err
}

// resume is [Engine.prepare] for an apply, which writes what its plan has rendered.
func (e *Engine) resume(ctx context.Context, prior, planned *Resource) (c *change, err error) {
	planned.Memory.Render = prior.lastRender()
	done := planned.Memory.Rendering
	if done.IsOpen && done.Render == nil {
		e.steps.Run.Applying.Store(true)
		done, err = e.render(ctx, prior, planned)
	}
	done.IsOpen = false
	return e.changeAfter(done, prior, planned), err
}

func (r *Resource) lastRender() []byte {
	if r == nil {
		return nil
	}
	return r.Memory.Render
}

// changeAfter takes a configuration that has the last render, and gives it the new one.
func (e *Engine) changeAfter(done rendering, prior, config *Resource) *change {
	config.Memory.FromHelm, config.Unknown.Render = false, done.IsOpen
	before := *config
	if done.Render != nil || done.IsOpen {
		config.Memory.Render = done.Render
	}
	c := e.newChange(prior, config)
	if c.rendering = done; done.IsRepair {
		c.isUpgrade = e.newChange(prior, &before).isUpgrade
	} else if render := c.contents.render; c.takesOver() && render != nil && render.Stands && config.Kustomization == nil {
		// The record lacks only the crds/ folder.
		c.isUpgrade = false
	}
	return c
}

func (c *change) plannedNotes() any {
	// The second plan of a replacement may have to render, although the first did not.
	if c.rendering.Render != nil || c.rendering.IsOpen || c.isCreate && c.config.Chart != nil {
		return tree.Unknown{}
	}
	return c.engine.Notes(c.config)
}

func (e *Engine) render(ctx context.Context, prior, config *Resource) (rendering, error) {
	if config.Chart == nil {
		return rendering{}, nil
	}
	if config.Chart.Unknown || config.Name == "" || config.Unknown.Keys {
		return rendering{IsOpen: true}, nil
	}
	last, err := e.renderOf(prior)
	if err != nil {
		return rendering{}, err
	}
	why, differs := chart.Install, true
	if last != nil {
		differs, err = config.release().Differs(last)
	}
	if prior != nil && prior.Memory.Unfinished != install {
		why = chart.Upgrade
	}
	if !differs && err == nil && !prior.isWipedOut() {
		if why = chart.Repair; !e.lookupHasChanged(prior, last) {
			return rendering{}, nil
		}
	}
	var next *chart.Render
	if err == nil {
		next, err = e.renderFor(ctx, prior, config, last, why)
	}
	switch {
	case err == nil:
		return rendering{Render: e.pack(next), IsRepair: why == chart.Repair, IsOpen: next.Unnamed}, nil
	case errors.Is(err, target.ErrClusterUnknown) || errors.Is(err, errLookupPending) || errors.Is(err, chart.ErrLoginsUnknown):
		return rendering{IsOpen: true}, nil
	case differs:
		return rendering{}, err
	}
	// This may be the plan that begins a destroy.
	report.Warn(ctx, report.Warning{
		Summary: "The bundle " + config.Name + " goes by its last render",
		Detail:  report.Capitalised(report.Sentence(err.Error())) + " The arguments have not changed, so the objects stay as they were last rendered.",
	})
	return rendering{}, nil
}

func (e *Engine) renderFor(ctx context.Context, prior, config *Resource, last *chart.Render, why chart.Occasion) (*chart.Render, error) {
	own := &change{engine: e, prior: prior, config: config}
	if prior != nil {
		own.stamp = prior.Memory.Stamp
	}
	next, err := e.options.Renderer.Render(ctx, config.release(), chartsCluster{own}, last, why)
	if err != nil || prior != nil {
		return next, err
	}
	installed := own.findInstalled(ctx, next)
	if installed == nil {
		return next, nil
	}
	if said, exists := replacementOf(installed); exists && said.revision > 0 {
		return e.options.Renderer.Render(ctx, config.release(), chartsCluster{own}, &chart.Render{Revision: said.revision}, chart.Succession)
	}
	return e.options.Renderer.Render(ctx, config.release(), chartsCluster{own}, nil, chart.Upgrade)
}

// isWipedOut reports whether a refresh has found all namespaced objects gone.
func (r *Resource) isWipedOut() bool {
	for key, held := range r.Memory.Inventory {
		if held.ref().Namespace != "" && !strings.HasPrefix(key, hookPrefix) {
			return false
		}
	}
	return r.Memory.Unfinished == install
}

// lookupHasChanged reports whether an object of the bundle that the chart looked up has drifted or is gone.
func (e *Engine) lookupHasChanged(prior *Resource, last *chart.Render) bool {
	if len(last.Lookups) == 0 {
		return false
	}
	applied, _ := e.contentsOf(prior)
	for key, it := range applied.items {
		held, isHeld := prior.Memory.Inventory[key]
		if it.hook == nil && (!isHeld || held.Drifted) && last.LookedUp(it.ref.Identity()) {
			return true
		}
	}
	return false
}

// findInstalled returns an object that shows a create its software in the cluster, or nil. It tries one of each built-in kind.
func (c *change) findInstalled(ctx context.Context, render *chart.Render) (found tree.Object) {
	// CRDs say nothing, since they outlive a release, and they are most of the work.
	config, objects := *c.config, slices.DeleteFunc(slices.Clone(render.Objects), func(o chart.Object) bool { return o.InCRDs })
	config.Memory.Render, config.Manifests, config.Kustomization = c.engine.pack(&chart.Render{Objects: objects}), nil, nil
	samples := map[string]*member{}
	for _, m := range c.engine.newChange(nil, &config).declared {
		if kinds.BuiltIn(m.item.ref.GroupKind().Group) && !m.outlivesUninstall() {
			samples[m.item.ref.Kind] = m
		}
	}
	var first sync.Once
	_ = forEach(slices.Collect(maps.Values(samples)), func(m *member) error {
		_, live, err := c.engine.steps.Cluster.Find(report.Muted(ctx), m.item.ref)
		if live != nil && c.showsInstall(m, live) {
			first.Do(func() { found = live })
		}
		return err // The plan of that object reports it.
	})
	return found
}
