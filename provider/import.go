package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/lifecycle"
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
		if err != nil {
			return err
		}
		imported, err := encodeImported(resource)
		if err == nil {
			resp.ImportedResources = []*tfprotov6.ImportedResource{imported}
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

func encodeImported(resource lifecycle.Resource) (*tfprotov6.ImportedResource, error) {
	state, err := stateOf(resource).encode()
	if err != nil {
		return nil, err
	}
	identity, err := identityOf(resource.Ref())
	return &tfprotov6.ImportedResource{TypeName: manifestType, State: state, Private: resource.Memory.Encode(), Identity: identity}, err
}

// GenerateResourceConfig is never called, since the provider does not announce
// it: what Terraform generates from the imported state is right as it is.
func (*server) GenerateResourceConfig(_ context.Context, req *tfprotov6.GenerateResourceConfigRequest) (*tfprotov6.GenerateResourceConfigResponse, error) {
	return nil, fmt.Errorf("%s leaves generating configuration to the CLI", req.TypeName)
}
