package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/lifecycle"
)

// plan starts from the configuration. The proposed state adds only the prior
// outputs to that, and is not worth decoding.
func (r manifestResource) plan(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest, resp *tfprotov6.PlanResourceChangeResponse) error {
	config, err := decodeManifest(req.Config, req.PriorPrivate)
	if err != nil || config.isNull() {
		return err
	}
	prior, err := decodeManifest(req.PriorState, req.PriorPrivate)
	if err != nil {
		return err
	}
	var plan lifecycle.Plan
	if prior.isNull() {
		plan, err = r.engine.PlanCreate(ctx, config.resource)
	} else {
		plan, err = r.engine.PlanUpdate(ctx, prior.resource, config.resource)
	}
	if err != nil {
		return err
	}
	if plan.Replace {
		resp.RequiresReplace = config.replacementCauses(prior)
		resp.PlannedPrivate = lifecycle.Replacing.Encode()
	}
	resp.PlannedState = config.planned(prior, plan).encode()
	return nil
}

// planned turns a configuration into the planned state.
func (m manifest) planned(prior manifest, plan lifecycle.Plan) manifest {
	m.set("manifest_wo", nil)
	if !prior.isNull() {
		m.take("object", prior.record)
		m.take("sensitive_object", prior.record)
		// Terraform lets a provider keep the prior value where the new one means the same.
		if prior.resource.HasManifest(&m.resource) {
			m.take("manifest", prior.record)
		}
	}
	m.setOutputs(plan.Outputs)
	return m
}

// replacementCauses names an attribute that changes, since Terraform ignores any other.
func (m manifest) replacementCauses(prior manifest) []*tftypes.AttributePath {
	cause := "manifest"
	if prior.resource.HasManifest(&m.resource) {
		cause = "object"
	}
	return []*tftypes.AttributePath{tftypes.NewAttributePath().WithAttributeName(cause)}
}
