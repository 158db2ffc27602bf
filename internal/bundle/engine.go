// Package bundle refreshes, plans, applies and deletes one kubernetes_bundle: many manifests as one
// resource. Each object has a step, as a single manifest has. What a bundle adds is the inventory, the
// order, and the text that a plan shows.
package bundle

import (
	"context"
	"strings"
	"sync"

	"github.com/opencontainers/go-digest"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/payload/stream"
)

// Options are the provider's arguments that only bundles have.
type Options struct {
	// Outline is the default for the bundles that do not set their own. It is nil while it is unknown.
	Outline  *bool
	Renderer chart.Renderer
}

// An Engine serves the bundles of one run. It is safe for concurrent use.
type Engine struct {
	steps   *step.Engine
	options Options

	// texts caches the parsed documents of each text, since Terraform sends the same text with every RPC.
	texts memo[string, []stream.Document]
	// renders and overlays do the same for charts and kustomizations.
	renders  memo[string, *chart.Render]
	overlays memo[digest.Digest, []result]
	// installers has, for each CRD of a crds/ folder that is missing, the first bundle that has planned it.
	installers sync.Map
	instances  instances
}

// New returns an engine that has seen nothing yet.
func New(steps *step.Engine, options Options) *Engine { return &Engine{steps: steps, options: options} }

// begin makes the bundle the subject of an operation's messages, and hides its sensitive values in
// them.
func begin(ctx context.Context, resources ...*Resource) {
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
