package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
)

var ephemeralResources = map[string]source{
	"kubernetes_secret_v1":        secretSource("Reads a Secret without storing it in a plan or in state. It is an error if it does not exist."),
	"kubernetes_token_request_v1": tokenSource,
}

func (*server) ValidateEphemeralResourceConfig(ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return &tfprotov6.ValidateEphemeralResourceConfigResponse{Diagnostics: validateSource(ctx, ephemeralResources, req.TypeName, req.Config)}, nil
}

func (s *server) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	resp := &tfprotov6.OpenEphemeralResourceResponse{}
	resp.Diagnostics = rpc{failure: "Cannot open", subject: req.TypeName}.run(ctx, func(ctx context.Context) error {
		source, config, err := decodeSource(ephemeralResources, req.TypeName, req.Config)
		if err != nil {
			return err
		}
		if err := s.readSource(ctx, source, config); s.awaitsApply(err) {
			config.leaveUnknown()
		} else if err != nil {
			return err
		}
		resp.Result, err = config.encode()
		return err
	})
	return resp, nil
}

// awaitsApply reports whether a read has failed for want of something that the
// plan being made will create. Terraform opens an ephemeral resource while it
// plans, whatever that depends on, and does not say which phase it is in.
func (s *server) awaitsApply(err error) bool {
	absent, isAbsent := errors.AsType[absentError](err)
	return isAbsent && s.engine().WillCreate(absent.ref) || errors.Is(err, lifecycle.ErrClusterUnknown)
}

// leaveUnknown makes all that the configuration leaves to the provider unknown.
func (r record) leaveUnknown() {
	plain := tree.Copy(r.plain)
	for _, path := range computedPaths(r.schema.Block, plain, nil) {
		path.Set(plain, tree.Unknown{})
	}
	for name, value := range plain {
		r.set(name, value)
	}
}

// RenewEphemeralResource has nothing to do: a token cannot be extended.
func (*server) RenewEphemeralResource(context.Context, *tfprotov6.RenewEphemeralResourceRequest) (*tfprotov6.RenewEphemeralResourceResponse, error) {
	return &tfprotov6.RenewEphemeralResourceResponse{}, nil
}

// CloseEphemeralResource has nothing to do: a token cannot be revoked, and expires by itself.
func (*server) CloseEphemeralResource(context.Context, *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return &tfprotov6.CloseEphemeralResourceResponse{}, nil
}
