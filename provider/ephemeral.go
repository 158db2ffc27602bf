package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

var ephemeralResources = map[string]source{}

func (*server) ValidateEphemeralResourceConfig(ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return &tfprotov6.ValidateEphemeralResourceConfigResponse{Diagnostics: validateSource(ctx, ephemeralResources, req.TypeName, req.Config)}, nil
}

func (s *server) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	resp := &tfprotov6.OpenEphemeralResourceResponse{}
	resp.Diagnostics = rpc{failure: "Cannot open", subject: req.TypeName}.run(ctx, func(ctx context.Context) (err error) {
		resp.Result, err = s.readSource(ctx, ephemeralResources, req.TypeName, req.Config)
		return err
	})
	return resp, nil
}

// RenewEphemeralResource has nothing to do: a token cannot be extended.
func (*server) RenewEphemeralResource(context.Context, *tfprotov6.RenewEphemeralResourceRequest) (*tfprotov6.RenewEphemeralResourceResponse, error) {
	return &tfprotov6.RenewEphemeralResourceResponse{}, nil
}

// CloseEphemeralResource has nothing to do: a token cannot be revoked, and expires by itself.
func (*server) CloseEphemeralResource(context.Context, *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return &tfprotov6.CloseEphemeralResourceResponse{}, nil
}
