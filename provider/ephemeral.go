package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/provider/source"
	"terraform-provider-kubernetes/provider/tf"
)

func (*server) ValidateEphemeralResourceConfig(ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return &tfprotov6.ValidateEphemeralResourceConfigResponse{Diagnostics: validateSource(ctx, source.Ephemeral, req.TypeName, req.Config)}, nil
}

func (s *server) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	resp := &tfprotov6.OpenEphemeralResourceResponse{}
	resp.Diagnostics = rpc{failure: "Cannot open", subject: req.TypeName}.run(ctx, func(ctx context.Context) error {
		from, config, err := source.Decode(source.Ephemeral, req.TypeName, req.Config)
		if err != nil {
			return err
		}
		if err := s.open(ctx, from, config); err != nil {
			return err
		}
		resp.Result = config.Encode()
		return nil
	})
	return resp, nil
}

// open returns unknown values if it needs an object that the current plan is going to create.
// Terraform opens an ephemeral resource during the plan even if it depends on such an object, and does
// not tell the provider whether it is planning or applying.
func (s *server) open(ctx context.Context, from source.Source, config tf.Record) error {
	err := from.Read(ctx, s.session.Load().steps.Cluster, config)
	absent, isAbsent := errors.AsType[source.AbsentError](err)
	switch {
	case errors.Is(err, target.ErrClusterUnknown):
		report.Warn(ctx, openedTooEarly)
	case !isAbsent || !s.session.Load().steps.Run.WillCreate(absent.Ref):
		return err
	}
	config.LeaveUnknown()
	return nil
}

// openedTooEarly goes to both CLIs, as a provider cannot tell them apart.
var openedTooEarly = report.Warning{
	Summary: "Ephemeral values are not known until apply",
	Detail: "The provider's configuration is not known yet, so nor are these values. Terraform accepts that. " +
		"For OpenTofu, add depends_on to this block, naming the resource that the provider's configuration comes from.",
}

// RenewEphemeralResource has nothing to do: a token cannot be extended.
func (*server) RenewEphemeralResource(context.Context, *tfprotov6.RenewEphemeralResourceRequest) (*tfprotov6.RenewEphemeralResourceResponse, error) {
	return &tfprotov6.RenewEphemeralResourceResponse{}, nil
}

// CloseEphemeralResource has nothing to do: a token cannot be revoked, and expires by itself.
func (*server) CloseEphemeralResource(context.Context, *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return &tfprotov6.CloseEphemeralResourceResponse{}, nil
}
