// Package lifecycle refreshes, plans, creates, updates and deletes one
// kubernetes_manifest, each as a short list of steps from other packages. It
// knows Terraform's rules for plans and state, but none of its types.
package lifecycle

import (
	"cmp"
	"sync"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/forecast"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/preview"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/run"
	"terraform-provider-kubernetes/internal/target"
	"terraform-provider-kubernetes/internal/tree"
)

// Options configure an [Engine].
type Options struct {
	Connect target.Cluster
	Ignored intent.Ignored
	// DataLoss and ObjectFields are the defaults for the resources that do not set their own.
	DataLoss     removal.Consent
	ObjectFields forecast.Selection
	StrictPlans  bool
}

// An Engine serves one run of Terraform against one cluster. It is safe for concurrent use.
type Engine struct {
	options   Options
	run       *run.Run
	applier   apply.Applier
	previewer preview.Previewer
	gate      removal.Gate
	// holders maps the kinds.Identity of each refreshed object to a *predecessor, which describes the
	// resource that manages it.
	holders sync.Map
	// awaitCreates makes a run wait for [run.PlanningGrace] only once.
	awaitCreates sync.Once
}

// New returns an engine that has seen nothing yet.
func New(options Options) *Engine {
	applier := apply.Applier{Cluster: options.Connect, Run: &run.Run{}}
	return &Engine{
		options: options, run: applier.Run, applier: applier,
		previewer: preview.Previewer{Applier: applier, Strict: options.StrictPlans}, gate: removal.Gate{Applier: applier},
	}
}

// WillCreate reports whether this run has planned to create an object, and has not begun to.
func (e *Engine) WillCreate(ref kinds.Ref) bool { return e.run.Object(ref).CreatePlanned.Load() }

// Applier returns the run's applier, so that bundles can share it.
func (e *Engine) Applier() apply.Applier { return e.applier }

// complete fills in the settings that come from the provider.
func (e *Engine) complete(resources ...*Resource) {
	for _, r := range resources {
		r.Policy.Ignored = e.options.Ignored
		r.DataLoss = cmp.Or(r.DataLoss, e.options.DataLoss)
		if r.ownObjectFields = tree.Paths(r.ObjectFields); r.ObjectFields == nil {
			r.ObjectFields = e.options.ObjectFields
		}
	}
}
