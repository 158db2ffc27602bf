package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/lifecycle"
	"terraform-provider-kubernetes/payload/yamledit"
)

// read writes drift into the manifest in state, so that Terraform's own diff shows it.
func (r manifestResource) read(ctx context.Context, req *tfprotov6.ReadResourceRequest, resp *tfprotov6.ReadResourceResponse) error {
	state, err := decodeManifest(req.CurrentState, req.Private)
	if err != nil || state.isNull() {
		return err
	}
	refreshed, err := r.engine.Refresh(ctx, state.resource)
	if err != nil {
		return err
	}
	if refreshed == nil {
		resp.NewState = record{}.encode()
		return nil
	}
	if err := state.refresh(refreshed); err != nil {
		return err
	}
	resp.NewState, resp.Private, resp.NewIdentity = state.encode(), refreshed.State.Memory.Encode(), identityOf(refreshed.State.Ref())
	return nil
}

// refresh keeps the manifest in the form that it was written in.
func (m manifest) refresh(refreshed *lifecycle.Refreshed) error {
	m.setOutputs(refreshed.State.Outputs)
	text, isText := m.plain["manifest"].(string)
	switch {
	case m.plain["manifest"] == nil:
		m.set("manifest", refreshed.State.Manifest)
	case len(refreshed.Drift) == 0:
	case isText:
		edited, err := yamledit.Apply(text, refreshed.Drift)
		m.set("manifest", edited)
		return err
	default:
		return m.edit("manifest", refreshed.Drift)
	}
	return nil
}
