package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
)

var storedSecretSource = secretSource("Reads a Secret into state. If it does not exist, there is a warning and the attributes are null.")

var dataSources = map[string]source{
	"kubernetes_resource":           resourceSource,
	"kubernetes_resources":          resourcesSource,
	"kubernetes_secret":             storedSecretSource,
	"kubernetes_secret_v1":          storedSecretSource,
	"kubernetes_service_account":    accountSource,
	"kubernetes_service_account_v1": accountSource,
	"kubernetes_server_version":     versionSource,
}

var errReadTooEarly = errors.New("the provider's configuration is not known until apply, so there is no cluster to read from yet. " +
	"Add depends_on to this data source, naming the resource that the provider's configuration comes from: it is then read during apply")

func (*server) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: validateSource(ctx, dataSources, req.TypeName, req.Config)}, nil
}

func (s *server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	resp := &tfprotov6.ReadDataSourceResponse{}
	resp.Diagnostics = rpc{failure: "Cannot read", subject: req.TypeName}.run(ctx, func(ctx context.Context) error {
		source, config, err := decodeSource(dataSources, req.TypeName, req.Config)
		if err != nil {
			return err
		}
		if err := s.readData(ctx, source, config); err != nil {
			return err
		}
		resp.State = config.encode()
		return nil
	})
	return resp, nil
}

// readData does not fail if the object is absent. hashicorp/kubernetes does not either, and
// configurations test for the nulls that it then returns.
func (s *server) readData(ctx context.Context, source source, config record) error {
	err := s.readSource(ctx, source, config)
	if absent, isAbsent := errors.AsType[absentError](err); isAbsent {
		report.Warn(ctx, report.Warning{Summary: absent.ref.Kind + " not found", Detail: report.Sentence(absent.Error())})
		return nil
	}
	if errors.Is(err, target.ErrClusterUnknown) {
		return errReadTooEarly
	}
	return err
}
