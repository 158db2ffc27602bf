package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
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
		if err := s.open(ctx, source, config); err != nil {
			return err
		}
		resp.Result = config.encode()
		return nil
	})
	return resp, nil
}

// open returns unknown values if it needs an object that the current plan is going to create.
// Terraform opens an ephemeral resource during the plan even if it depends on such an object, and does
// not tell the provider whether it is planning or applying.
func (s *server) open(ctx context.Context, source source, config record) error {
	err := s.readSource(ctx, source, config)
	absent, isAbsent := errors.AsType[absentError](err)
	switch {
	case errors.Is(err, target.ErrClusterUnknown):
		report.Warn(ctx, openedTooEarly)
	case !isAbsent || !s.session.Load().steps.Run.WillCreate(absent.ref):
		return err
	}
	config.leaveUnknown()
	return nil
}

// openedTooEarly goes to both CLIs, as a provider cannot tell them apart.
var openedTooEarly = report.Warning{
	Summary: "Ephemeral values are not known until apply",
	Detail: "The provider's configuration is not known yet, so nor are these values. Terraform accepts that. " +
		"For OpenTofu, add depends_on to this block, naming the resource that the provider's configuration comes from.",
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
