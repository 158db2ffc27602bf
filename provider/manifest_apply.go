package provider

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/manifest/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

func (r manifestResource) create(ctx context.Context, req *applyRequest, resp *applyResponse) error {
	planned, err := decodePlanned(req)
	if err != nil {
		return err
	}
	outcome, err := r.engine.Create(ctx, planned.resource)
	if outcome != nil {
		planned.store(*outcome, resp)
	}
	return err
}

func (r manifestResource) update(ctx context.Context, req *applyRequest, resp *applyResponse) error {
	prior, err := decodeManifest(req.PriorState, req.PlannedPrivate)
	if err != nil {
		return err
	}
	state, err := decodePlanned(req)
	if err != nil {
		return err
	}
	prior.note().Remove()
	state.resource.NewForm = !sameForm(state.TypeOf("manifest"), prior.TypeOf("manifest"), nil, tree.Paths{nil})
	outcome, err := r.engine.Update(ctx, prior.resource, state.resource)
	switch {
	case outcome == nil:
		// If an apply returns an error and no state, Terraform keeps the old state, with its sensitivity
		// marks.
		resp.NewState, resp.NewIdentity = tf.Record{}.Encode(), nil
		return err
	case outcome.OldArguments:
		state, err = prior, errors.Join(err, prior.editManifest(outcome.Masks))
	}
	state.store(*outcome, resp)
	return err
}

func (r manifestResource) delete(ctx context.Context, req *applyRequest, resp *applyResponse) error {
	prior, err := decodeManifest(req.PriorState, req.PlannedPrivate)
	if err != nil {
		return err
	}
	// If an apply returns an error and no state, Terraform keeps the old state. Only that preserves the
	// old private state, since the delete of a replacement is sent that of the create's plan in its place.
	resp.NewState, resp.NewIdentity = req.PlannedState, nil
	prior.note().Remove()
	return r.engine.Delete(ctx, prior.resource)
}

// decodePlanned adds the write-only values, which only the configuration has, to the planned state.
func decodePlanned(req *applyRequest) (manifest, error) {
	planned, err := decodeManifest(req.PlannedState, nil)
	if err != nil {
		return manifest{}, err
	}
	config, err := manifestSchema.Decode(req.Config)
	if err != nil {
		return manifest{}, err
	}
	planned.resource.WriteOnly, _, err = documentOf(config, "manifest_wo")
	return planned, err
}

func (m manifest) store(outcome lifecycle.Outcome, resp *applyResponse) {
	if outcome.SensitiveFields != nil {
		m.Set("sensitive_fields", textsOf(outcome.SensitiveFields))
	}
	m.setOutputs(outcome.Outputs)
	m.resource.Outputs = outcome.Outputs
	resp.NewState, resp.Private, resp.NewIdentity = m.Encode(), outcome.Memory.Encode(), identityOf(m.resource.Ref())
}

func textsOf(paths tree.Paths) []any {
	texts := make([]any, len(paths))
	for i, path := range paths {
		texts[i] = path.String()
	}
	return texts
}
