// Package step observes, plans and executes one object, for a manifest and for a bundle alike.
//
// [Engine.Observe] says what has become of an object in state. [Engine.Plan] tries its change out and
// returns a [Step]. [Engine.Execute] takes that step, and does no more than it allows.
package step

import (
	"sync"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/target"
)

// Options are the provider's arguments that hold for every object.
type Options struct {
	Cluster target.Cluster
	Ignored intent.Ignored
	// Defaults go into each object that is not just patched.
	Defaults intent.Defaults
	// AllowsLoss is the default for the resources that do not set allow_data_loss.
	AllowsLoss  bool
	StrictPlans bool
}

// An Engine serves one run of Terraform against one cluster. It is safe for concurrent use.
type Engine struct {
	Options
	Run *run.Run

	applier   apply.Applier
	previewer preview.Previewer
	gate      removal.Gate

	warnedOfCluster sync.Once
}

// New returns an engine that has seen nothing yet.
func New(options Options) *Engine {
	applier := apply.Applier{Cluster: options.Cluster, Run: &run.Run{}}
	return &Engine{
		Options: options, Run: applier.Run, applier: applier,
		previewer: preview.Previewer{Applier: applier, Strict: options.StrictPlans}, gate: removal.Gate{Applier: applier},
	}
}
