// Package bundle refreshes, plans, applies and deletes one kubernetes_bundle: many manifests as one
// resource. It answers Terraform's calls by joining the packages below it, which each have one job.
package bundle

import (
	"context"
	"errors"
	"strings"

	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/lineage"
	"terraform-provider-kubernetes/internal/bundle/plan"
	"terraform-provider-kubernetes/internal/bundle/release"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/bundle/view"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/manifest/lint"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/report"
)

// Options are the provider's arguments that only bundles have.
type Options struct {
	// Outline is the default for the bundles that do not set their own. It is nil while it is unknown.
	Outline  *bool
	Renderer chart.Renderer
}

// An Engine serves the bundles of one run. It is safe for concurrent use.
type Engine struct {
	Releases  release.Manager
	steps     *step.Engine
	planner   plan.Planner
	instances lineage.Instances
}

// New returns an engine that has seen nothing yet.
func New(steps *step.Engine, options Options) *Engine {
	pairer := change.Pairer{Steps: steps, Reader: &contents.Reader{}, Outline: options.Outline}
	return &Engine{steps: steps, planner: plan.Planner{Steps: steps}, Releases: release.Manager{Pairer: pairer, Renderer: options.Renderer}}
}

// begin makes the bundle the subject of an operation's messages, and hides its sensitive values in them.
func begin(ctx context.Context, resources ...*state.Resource) {
	for _, r := range resources {
		if r == nil {
			continue
		}
		report.About(ctx, strings.TrimSpace("bundle "+r.Name))
		for _, secret := range r.SensitiveValues {
			report.Conceal(ctx, secret)
		}
	}
}

// Validate checks what can be checked without a cluster.
func (e *Engine) Validate(ctx context.Context, config *state.Resource) error {
	begin(ctx, config)
	// The plan reads the schemas of large CRDs, if it needs them.
	declared := e.Releases.Read(skimmed(config))
	if declared.Faults != nil {
		declared = e.Releases.Read(config)
	}
	if e.instances.HandedTo(config, declared, false) != nil {
		// The create reports the faults, and can still store the inventory then.
		return nil
	}
	if declared.Faults == nil && e.steps.Cluster.IsUnknown() {
		for _, object := range declared.Written {
			lint.Warn(ctx, object)
		}
	}
	return errors.Join(config.Check(), declared.Faults)
}

// Upgraded returns the attribute objects of an earlier release's state, as this one holds it.
func (e *Engine) Upgraded(stored *state.Resource) map[string]string {
	return view.Upgraded(view.Side{Resource: stored, Contents: e.Releases.Read(stored)}, e.Releases.Outline)
}
