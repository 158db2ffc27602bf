package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

func (r manifestResource) importState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportedResource, error) {
	ref, err := importedRef(req)
	if err != nil {
		return nil, err
	}
	state, err := r.engine.Import(ctx, ref)
	if err != nil {
		return nil, err
	}
	return &tfprotov6.ImportedResource{
		TypeName: manifestType, State: stateOf(state).Encode(), Private: state.Memory.Encode(), Identity: identityOf(state.Ref()),
	}, nil
}

func importedRef(req *tfprotov6.ImportResourceStateRequest) (kinds.Ref, error) {
	if req.ID == "" && req.Identity != nil {
		return refOf(req.Identity)
	}
	return kinds.ParseImportID(req.ID)
}
