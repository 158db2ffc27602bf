package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/kinds"
)

var importing = rpc{failure: "Cannot import", subject: manifestType}

func (s *server) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	resp := &tfprotov6.ImportResourceStateResponse{}
	resp.Diagnostics = importing.run(ctx, func(ctx context.Context) error {
		ref, err := importedRef(req)
		if err != nil {
			return err
		}
		resource, err := s.engine().Import(ctx, ref)
		if err == nil {
			resp.ImportedResources = []*tfprotov6.ImportedResource{{
				TypeName: manifestType, State: stateOf(resource).encode(), Private: resource.Memory.Encode(), Identity: identityOf(resource.Ref()),
			}}
		}
		return err
	})
	return resp, nil
}

func importedRef(req *tfprotov6.ImportResourceStateRequest) (kinds.Ref, error) {
	if req.ID == "" && req.Identity != nil {
		return refOf(req.Identity)
	}
	return kinds.ParseImportID(req.ID)
}

// GenerateResourceConfig is never called, since the provider does not announce
// it: what Terraform generates from the imported state is right as it is.
func (*server) GenerateResourceConfig(_ context.Context, req *tfprotov6.GenerateResourceConfigRequest) (*tfprotov6.GenerateResourceConfigResponse, error) {
	return nil, fmt.Errorf("%s leaves generating configuration to the CLI", req.TypeName)
}
