package provider

import (
	"cmp"
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/manifest/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

// plan starts from the configuration. The proposed state adds only the prior
// outputs to that, and is not worth decoding.
func (r manifestResource) plan(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest, resp *tfprotov6.PlanResourceChangeResponse) error {
	config, configErr := decodeManifest(req.Config, req.PriorPrivate)
	prior, err := decodeManifest(req.PriorState, req.PriorPrivate)
	if err = cmp.Or(configErr, err); err != nil || config.IsNull() && prior.IsNull() {
		return err
	}
	var plan lifecycle.Plan
	switch {
	case config.IsNull():
		memory, err := r.engine.PlanDelete(ctx, prior.resource)
		if memory.Format != 0 {
			resp.PlannedPrivate = memory.Encode()
		}
		return err
	case prior.IsNull():
		plan, err = r.engine.PlanCreate(ctx, config.resource)
	default:
		word, hasNote := prior.note().Read()
		config.resource.WasUnknown, config.resource.WasWhollyUnknown = hasNote, word == wholeManifest
		if plan, err = r.engine.PlanUpdate(ctx, prior.resource, config.resource); errors.Is(err, lifecycle.ErrPlanAgain) {
			prior.note().Remove()
		}
	}
	if err != nil {
		return err
	}
	if plan.Replace {
		resp.RequiresReplace = config.replacementCauses(prior)
	}
	if plan.Memory.Format != 0 {
		resp.PlannedPrivate = plan.Memory.Encode()
	}
	resp.PlannedState = config.planned(ctx, prior, plan).Encode()
	return nil
}

// planned turns a configuration into the planned state.
func (m manifest) planned(ctx context.Context, prior manifest, plan lifecycle.Plan) manifest {
	m.Set("manifest_wo", nil)
	if !prior.IsNull() {
		m.Take("object", prior.Record)
		m.Take("sensitive_object", prior.Record)
		formChoice{
			isFirst: plan.First, meansTheSame: prior.resource.HasManifest(&m.resource) && m.marksFit(prior, plan.Guarded),
		}.settle(ctx, "manifest", prior.note(), m.Record, prior.Record)
	}
	m.setOutputs(plan.Outputs)
	if m.Set("default_metadata", tf.OrNull(plan.Defaults)); tree.HasUnknown(tree.Object(plan.Defaults)) {
		// Even its keys may not be known.
		m.Set("default_metadata", tree.Unknown{})
	}
	return m
}

// replacementCauses returns the attribute to report as requiring the replacement. It must be one that
// changes, or Terraform ignores it.
func (m manifest) replacementCauses(prior manifest) []*tftypes.AttributePath {
	cause := "manifest"
	if prior.resource.HasManifest(&m.resource) {
		cause = "object"
	}
	return []*tftypes.AttributePath{tftypes.NewAttributePath().WithAttributeName(cause)}
}
