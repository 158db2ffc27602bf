// Package release does for a bundle what Helm does for a release: it says when the chart is rendered and as
// what, and takes over from Helm's record.
//
// A chart is rendered only when something calls for it. Until then the render in private state stands, so an
// empty plan and a destroy need no chart.
package release

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/lineage"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/report"
)

// A Manager serves the releases of one run.
type Manager struct {
	change.Pairer
	Renderer chart.Renderer
}

// Prepare renders a configuration's chart if that is due, and returns the change. Prior may be nil.
func (m Manager) Prepare(ctx context.Context, prior, config *state.Resource, isCreate bool) (*change.Set, error) {
	done, err := m.render(ctx, prior, config)
	set := m.After(prior, config, change.Situation{IsCreate: isCreate, Rendering: done})
	if err == nil && prior == nil {
		err = m.checkNamespace(set)
	}
	return set, err
}

// checkNamespace holds a new release to the rule for an object that names no namespace. Its
// objects do name one, since the chart has been told "default".
func (m Manager) checkNamespace(set *change.Set) error {
	client, _ := m.Steps.Cluster()
	if client == nil || set.Config.Namespace != "" ||
		!slices.ContainsFunc(set.All(), func(o *change.Object) bool { return o.Item.InChart && o.Ref.Namespace == kinds.DefaultNamespace }) {
		return nil
	}
	if err := client.CheckDefaultNamespace(); err != nil {
		return fmt.Errorf("for its chart, %w", err)
	}
	return nil
}

// Resume is [Manager.Prepare] for an apply, which writes what its plan has rendered.
func (m Manager) Resume(ctx context.Context, prior, planned *state.Resource, isCreate bool) (_ *change.Set, err error) {
	done := planned.Memory.Rendering
	if done.IsOpen && done.Render == nil {
		done, err = m.render(ctx, prior, planned)
	}
	done.IsOpen = false
	return m.After(prior, planned, change.Situation{IsCreate: isCreate, Rendering: done}), err
}

// After returns the change to a configuration with the render that the situation has, or else with the last one.
func (m Manager) After(prior, given *state.Resource, situation change.Situation) *change.Set {
	done, before := situation.Rendering, *given
	before.Memory.Render, before.Memory.FromHelm, before.Unknown.Render = prior.Render(), false, done.IsOpen
	config := before
	if done.Render != nil || done.IsOpen {
		config.Memory.Render = done.Render
	}
	set := m.Pair(prior, &config, situation)
	if done.IsRepair {
		set.IsUpgrade = m.Pair(prior, &before, situation).IsUpgrade
	} else if done.Stands {
		// The record lacks only the crds/ folder.
		set.IsUpgrade = false
	}
	return set
}

func (m Manager) render(ctx context.Context, prior, config *state.Resource) (state.Rendering, error) {
	if config.Chart == nil {
		return state.Rendering{}, nil
	}
	if config.Chart.Unknown || config.Name == "" || config.Unknown.Keys {
		return state.Rendering{IsOpen: true}, nil
	}
	last, err := m.Reader.Unpack(prior.Render())
	if err != nil {
		return state.Rendering{}, err
	}
	why, differs := chart.Install, true
	if last != nil {
		differs, err = config.Release().Differs(last)
	}
	if prior != nil && prior.Owed() != operation.Install {
		why = chart.Upgrade
	}
	if !differs && err == nil && !prior.IsWipedOut() {
		if why = chart.Repair; !m.lookupHasChanged(prior, last) {
			return state.Rendering{}, nil
		}
	}
	if err == nil {
		var done state.Rendering
		if done, err = m.renderChecked(ctx, prior, config, last, why); err == nil {
			return done, nil
		}
	}
	return afterFailure(ctx, config, err, differs, prior != nil)
}

// afterFailure puts a render off, or goes on without it if the arguments are those of the last one.
func afterFailure(ctx context.Context, config *state.Resource, err error, differs, isInstalled bool) (state.Rendering, error) {
	switch {
	case errors.Is(err, target.ErrClusterUnknown) || errors.Is(err, errLookupPending) || errors.Is(err, chart.ErrLoginsUnknown):
		return state.Rendering{IsOpen: true}, nil
	case differs && isInstalled:
		return state.Rendering{}, &report.Noted{Err: err, Note: "A destroy begins with such a plan. To destroy without a render, add -refresh=false."}
	case differs:
		return state.Rendering{}, err
	}
	// This may be the plan that begins a destroy.
	report.Warn(ctx, report.Warning{
		Summary: "The bundle " + config.Name + " goes by its last render",
		Detail:  report.Capitalised(report.Sentence(err.Error())) + " The arguments have not changed, so the objects stay as they were last rendered.",
	})
	return state.Rendering{}, nil
}

// renderChecked makes an upgrade of a takeover that does not repeat Helm's record.
func (m Manager) renderChecked(ctx context.Context, prior, config *state.Resource, last *chart.Render, why chart.Occasion) (state.Rendering, error) {
	if prior != nil && prior.Memory.FromHelm {
		if done, err := m.repeatRecord(ctx, prior, config, last); err != nil || done.Stands {
			return done, err
		}
	}
	next, err := m.renderFor(ctx, prior, config, last, why)
	if err == nil {
		err = m.checkLosses(ctx, config, next)
	}
	if err != nil {
		return state.Rendering{}, err
	}
	return state.Rendering{Render: m.Reader.Pack(next), IsRepair: why == chart.Repair, IsOpen: next.Unnamed}, nil
}

func (m Manager) renderFor(ctx context.Context, prior, config *state.Resource, last *chart.Render, why chart.Occasion) (*chart.Render, error) {
	answers := chartsCluster{Manager: m, prior: prior, config: config}
	next, err := m.Renderer.Render(ctx, config.Release(), answers, last, why)
	if err != nil || prior != nil || !m.isInstalled(ctx, config, next) {
		return next, err
	}
	rendered := m.After(nil, config, change.Situation{IsCreate: true, Rendering: state.Rendering{Render: m.Reader.Pack(next)}})
	switch before := lineage.Find(ctx, m.Steps.Cluster, rendered); {
	case before.Revision > 0:
		return m.Renderer.Render(ctx, config.Release(), answers, &chart.Render{Revision: before.Revision, Resolved: before.Version}, chart.Succession)
	case before.Purpose == operation.Install:
		return next, nil
	}
	return m.Renderer.Render(ctx, config.Release(), answers, nil, chart.Upgrade)
}

// lookupHasChanged reports whether an object of the bundle that the chart looked up has drifted or is gone.
func (m Manager) lookupHasChanged(prior *state.Resource, last *chart.Render) bool {
	if len(last.Lookups) == 0 {
		return false
	}
	for key, it := range m.Read(prior).Items {
		held, isHeld := prior.Memory.Inventory[key]
		if it.Hook == nil && (!isHeld || held.Drifted || held.Absent) && last.LookedUp(it.Ref.Identity()) {
			return true
		}
	}
	return false
}

// isInstalled reports whether a create finds its software in the cluster. It tries one object of each built-in kind.
func (m Manager) isInstalled(ctx context.Context, given *state.Resource, render *chart.Render) bool {
	// CRDs say nothing, since they outlive a release, and they are most of the work.
	config, objects := *given, batch.Where(render.Objects, func(o chart.Object) bool { return !o.InCRDs })
	config.Memory.Render, config.Manifests, config.Kustomization = m.Reader.Pack(&chart.Render{Objects: objects}), nil, nil
	set, samples := m.Pair(nil, &config, change.Situation{IsCreate: true}), map[string]*change.Object{}
	for _, o := range set.Declared {
		if kinds.BuiltIn(o.Ref.GroupKind().Group) && !o.OutlivesUninstall() {
			samples[o.Ref.Kind] = o
		}
	}
	var isFound atomic.Bool
	_ = batch.ForEach(slices.Collect(maps.Values(samples)), func(o *change.Object) error {
		_, live, err := m.Steps.Cluster.Find(report.Muted(ctx), o.Ref)
		isFound.CompareAndSwap(false, set.ShowsInstall(o, live))
		return err // The plan of that object reports it.
	})
	return isFound.Load()
}
