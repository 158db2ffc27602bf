package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
)

var reading = rpc{failure: "Cannot read", subject: manifestType}

// ReadResource writes drift into the manifest in state, so that Terraform's own diff shows it.
func (s *server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	resp := &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, Private: req.Private, NewIdentity: req.CurrentIdentity}
	resp.Diagnostics = reading.run(ctx, func(ctx context.Context) error {
		state, err := decodeManifest(req.CurrentState, req.Private)
		if err != nil || state.isNull() {
			return err
		}
		refreshed, err := s.engine().Refresh(ctx, state.resource)
		if err != nil {
			return err
		}
		if refreshed == nil {
			resp.NewState, err = record{schema: manifestSchema}.encode()
			return err
		}
		resp.Private = refreshed.Memory.Encode()
		if resp.NewIdentity, err = identityOf(refreshed.Ref()); err != nil || state.isCurrent(refreshed) {
			return err
		}
		if err := state.refresh(refreshed); err != nil {
			return err
		}
		resp.NewState, err = state.encode()
		return err
	})
	return resp, nil
}

// isCurrent spares the common refresh, which finds nothing new, the cost of encoding.
func (m manifest) isCurrent(refreshed *lifecycle.Refreshed) bool {
	return len(refreshed.Drift) == 0 && m.resource.Manifest != nil &&
		tree.Equal(m.resource.Object, refreshed.Object) && tree.Equal(m.resource.SensitiveObject, refreshed.SensitiveObject)
}

// refresh keeps the manifest in the form, and of the types, that it was written in.
func (m manifest) refresh(refreshed *lifecycle.Refreshed) error {
	m.setOutputs(refreshed.Outputs)
	switch written := m.plain["manifest"].(type) {
	case nil:
		m.set("manifest", refreshed.Manifest)
	case tree.Object:
		if len(refreshed.Drift) > 0 {
			m.setLike("manifest", tree.Edited(written, refreshed.Drift), m.values["manifest"].Type())
		}
	case string:
		if len(refreshed.Drift) > 0 {
			text, err := payload.EditText(written, refreshed.Drift)
			m.set("manifest", text)
			return err
		}
	}
	return nil
}
