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

var errReadTooEarly = errors.New("the provider's configuration is not known until apply, so there is no cluster to read from yet. " +
	"Add depends_on to this data source, naming the resource that the provider's configuration comes from: it is then read during apply")

func (*server) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: validateSource(ctx, source.Data, req.TypeName, req.Config)}, nil
}

func (s *server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	resp := &tfprotov6.ReadDataSourceResponse{}
	resp.Diagnostics = rpc{failure: "Cannot read", subject: req.TypeName}.run(ctx, func(ctx context.Context) error {
		from, config, err := source.Decode(source.Data, req.TypeName, req.Config)
		if err != nil {
			return err
		}
		if err := s.readData(ctx, from, config); err != nil {
			return err
		}
		resp.State = config.Encode()
		return nil
	})
	return resp, nil
}

// readData does not fail if the object is absent. hashicorp/kubernetes does not either, and
// configurations test for the nulls that it then returns.
func (s *server) readData(ctx context.Context, from source.Source, config tf.Record) error {
	err := from.Read(ctx, s.session.Load().steps.Cluster, config)
	if absent, isAbsent := errors.AsType[source.AbsentError](err); isAbsent {
		report.Warn(ctx, report.Warning{Summary: absent.Ref.Kind + " not found", Detail: report.Sentence(absent.Error())})
		return nil
	}
	if errors.Is(err, target.ErrClusterUnknown) {
		return errReadTooEarly
	}
	return err
}

func validateSource(ctx context.Context, sources map[string]source.Source, name string, encoded *tfprotov6.DynamicValue) []*tfprotov6.Diagnostic {
	return rpc{failure: "Invalid", subject: name}.run(ctx, func(context.Context) error {
		s, config, err := source.Decode(sources, name, encoded)
		if err != nil {
			return err
		}
		return s.Check(config)
	})
}
