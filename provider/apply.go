package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
)

var (
	creating = rpc{failure: "Cannot create", subject: manifestType, root: "manifest"}
	updating = rpc{failure: "Cannot update", subject: manifestType, root: "manifest"}
	deleting = rpc{failure: "Cannot delete", subject: manifestType}
)

// ApplyResourceChange answers with the prior state until a step has changed
// something, so that no failure, and no panic, loses track of an object.
func (s *server) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp := &tfprotov6.ApplyResourceChangeResponse{NewState: req.PriorState, Private: req.PlannedPrivate, NewIdentity: req.PlannedIdentity}
	action, apply := updating, s.update
	switch {
	case isNull(req.PlannedState):
		action, apply = deleting, s.delete
	case isNull(req.PriorState):
		action, apply = creating, s.create
	}
	resp.Diagnostics = action.run(ctx, func(ctx context.Context) error { return apply(ctx, req, resp) })
	return resp, nil
}

// isNull leaves a value that cannot be read for decoding to report.
func isNull(value *tfprotov6.DynamicValue) bool {
	null, err := value.IsNull()
	return null && err == nil
}

func (s *server) create(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest, resp *tfprotov6.ApplyResourceChangeResponse) error {
	planned, err := decodePlanned(req)
	if err != nil {
		return err
	}
	outcome, err := s.engine().Create(ctx, planned.resource)
	if outcome != nil {
		planned.store(*outcome, resp)
	}
	return err
}

func (s *server) update(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest, resp *tfprotov6.ApplyResourceChangeResponse) error {
	prior, err := decodeManifest(req.PriorState, req.PlannedPrivate)
	if err != nil {
		return err
	}
	state, err := decodePlanned(req)
	if err != nil {
		return err
	}
	outcome, err := s.engine().Update(ctx, prior.resource, state.resource)
	if outcome.Unwritten {
		state = prior
	}
	state.store(outcome, resp)
	return err
}

func (s *server) delete(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest, resp *tfprotov6.ApplyResourceChangeResponse) error {
	prior, err := decodeManifest(req.PriorState, req.PlannedPrivate)
	if err != nil {
		return err
	}
	// Given no state beside an error, Terraform keeps the one it has. Only that
	// saves the private state, which the delete of a replacement is not sent.
	resp.NewState, resp.NewIdentity = req.PlannedState, nil
	return s.engine().Delete(ctx, prior.resource)
}

// decodePlanned adds the write-only values, which only the configuration has, to the planned state.
func decodePlanned(req *tfprotov6.ApplyResourceChangeRequest) (manifest, error) {
	planned, err := decodeManifest(req.PlannedState, nil)
	if err != nil {
		return manifest{}, err
	}
	config, err := manifestSchema.decode(req.Config)
	if err != nil {
		return manifest{}, err
	}
	planned.resource.WriteOnly, err = documentOf(config, "manifest_wo")
	return planned, err
}

func (m manifest) store(outcome lifecycle.Outcome, resp *tfprotov6.ApplyResourceChangeResponse) {
	if outcome.SensitiveFields != nil {
		m.set("sensitive_fields", textsOf(outcome.SensitiveFields))
	}
	m.setOutputs(outcome.Outputs)
	m.resource.Outputs = outcome.Outputs
	resp.NewState, resp.Private, resp.NewIdentity = m.encode(), outcome.Memory.Encode(), identityOf(m.resource.Ref())
}

func textsOf(paths tree.Paths) []any {
	texts := make([]any, len(paths))
	for i, path := range paths {
		texts[i] = path.String()
	}
	return texts
}
