package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/manifest/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/yamledit"
	"terraform-provider-kubernetes/provider/tf"
)

// read writes drift into the manifest in state, so that Terraform's own diff shows it.
func (r manifestResource) read(ctx context.Context, req *tfprotov6.ReadResourceRequest, resp *tfprotov6.ReadResourceResponse) error {
	state, err := decodeManifest(req.CurrentState, req.Private)
	if err != nil || state.IsNull() {
		return err
	}
	refreshed, err := r.engine.Refresh(ctx, state.resource)
	if err != nil {
		return err
	}
	if refreshed == nil {
		resp.NewState = tf.Record{}.Encode()
		return nil
	}
	if err := state.refresh(refreshed); err != nil {
		return err
	}
	resp.NewState, resp.Private, resp.NewIdentity = state.Encode(), refreshed.State.Memory.Encode(), identityOf(refreshed.State.Ref())
	return nil
}

func (m manifest) refresh(refreshed *lifecycle.Refreshed) error {
	m.setOutputs(refreshed.State.Outputs)
	m.Set("default_metadata", tf.OrNull(refreshed.State.Defaults))
	if m.Plain["manifest"] == nil {
		m.Set("manifest", refreshed.State.Manifest)
	}
	return m.editManifest(refreshed.Drift)
}

// editManifest keeps the manifest in the form that it was written in.
func (m manifest) editManifest(edits []tree.Edit) error {
	text, isText := m.Plain["manifest"].(string)
	switch {
	case len(edits) == 0:
		return nil
	case !isText:
		return m.Edit("manifest", edits)
	}
	edited, err := yamledit.Apply(text, edits)
	if err == nil {
		m.Set("manifest", edited)
	}
	return err
}
