// Package lifecycle refreshes, plans, creates, updates and deletes one kubernetes_manifest. That is
// one step for one object, with what Terraform's two plans may promise about it, and the two halves of
// a replacement. It knows Terraform's rules for plans and state, but none of its types.
package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// An Engine serves the manifests of one run. It is safe for concurrent use.
type Engine struct {
	steps *step.Engine
	// objectFields is the default for the resources that do not set their own.
	objectFields forecast.Selection
	// refreshed maps the kinds.Identity of each object that this run has read for a resource to a *holder.
	// That is nil unless the resource manages the whole of an object that exists.
	refreshed sync.Map
	// vanished has the fingerprint of each manifest whose object this run has found to be gone.
	vanished sync.Map
	created  creations
	// awaitCreates makes a run wait for the plans of other creates only once.
	awaitCreates sync.Once
}

// New returns an engine that has seen nothing yet.
func New(steps *step.Engine, objectFields forecast.Selection) *Engine {
	return &Engine{steps: steps, objectFields: objectFields}
}

// complete fills in the settings that come from the provider.
func (e *Engine) complete(resources ...*Resource) {
	for _, r := range resources {
		r.Policy.Ignored = e.steps.Ignored
		r.AllowsLoss = *cmp.Or(r.OwnConsent, &e.steps.AllowsLoss)
		if r.ownObjectFields = tree.Paths(r.ObjectFields); r.ObjectFields == nil {
			r.ObjectFields = e.objectFields
		}
	}
}

// addDefaults gives a configuration the provider's labels and annotations.
func (e *Engine) addDefaults(config *Resource) {
	if config.Policy.Ownership != intent.Patch {
		config.Defaults = e.steps.Defaults.For(config.Manifest)
	}
}

// change returns the step's view of a resource. Prior is nil on create, and config on delete.
func (e *Engine) change(prior, config *Resource) step.Object {
	o := step.Object{Settings: cmp.Or(config, prior).Settings.Settings}
	if config != nil {
		o.Declared = config.declared(prior)
	}
	if prior != nil {
		o.Held = prior.held(cmp.Or(config, prior))
		o.Held.Confirm = func(ctx context.Context, live tree.Object) (bool, error) { return e.confirm(ctx, prior, live) }
	}
	return o
}

// confirm reports whether a live object came from a create that was cut short.
func (e *Engine) confirm(ctx context.Context, prior *Resource, live tree.Object) (bool, error) {
	created, err := e.steps.Created(ctx, prior.held(prior), live)
	next, ref := prior.Memory.Successor, kinds.RefOf(live)
	switch {
	case err != nil:
		return false, &report.Noted{Err: err, Note: "Its create was interrupted, and this dry run was needed to find out whether that create made the object. " +
			"If you know that it did, remove the resource from state and import it."}
	case created:
		return true, nil
	case next != nil && next.Uninformed && ownership.LedgerOf(live).AppliedBy(prior.Policy.Manager):
		// Only private state knows what manifest_wo has sent.
		return false, errors.New("its create was interrupted, and only a refresh can find out whether that create made the object. Run again without -refresh=false")
	}
	report.Warn(ctx, report.Warning{
		Summary: ref.String() + " is not what Terraform sent",
		Detail:  "Terraform's attempt to create it was interrupted, and someone else has created or changed it since. It is left alone. " + apply.ImportAdvice(ref),
	})
	return false, nil
}
