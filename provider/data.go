package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/cluster"
)

// A source is a data source or an ephemeral resource.
type source struct {
	schema schema
	// check finds what is wrong with a configuration, whose unknown values it skips. It may be nil.
	check func(config record) error
	// read sets the computed attributes of a configuration.
	read func(ctx context.Context, client *cluster.Client, config record) error
}

var dataSources = map[string]source{}

func schemasOf(sources map[string]source) map[string]*tfprotov6.Schema {
	schemas := make(map[string]*tfprotov6.Schema, len(sources))
	for name, s := range sources {
		schemas[name] = s.schema.Schema
	}
	return schemas
}

func validateSource(ctx context.Context, sources map[string]source, name string, encoded *tfprotov6.DynamicValue) []*tfprotov6.Diagnostic {
	return rpc{failure: "Invalid", subject: name}.run(ctx, func(context.Context) error {
		s, config, err := decodeSource(sources, name, encoded)
		if err != nil {
			return err
		}
		if err := config.checkComputed(); err != nil || s.check == nil {
			return err
		}
		return s.check(config)
	})
}

func decodeSource(sources map[string]source, name string, encoded *tfprotov6.DynamicValue) (source, record, error) {
	s, exists := sources[name]
	if !exists {
		return source{}, record{}, fmt.Errorf("the provider has no %s", name)
	}
	config, err := s.schema.decode(encoded)
	return s, config, err
}

func (s *server) readSource(ctx context.Context, sources map[string]source, name string, encoded *tfprotov6.DynamicValue) (*tfprotov6.DynamicValue, error) {
	source, config, err := decodeSource(sources, name, encoded)
	if err != nil {
		return nil, err
	}
	client, err := s.connect()
	if err != nil {
		return nil, err
	}
	if err := source.read(ctx, client, config); err != nil {
		return nil, err
	}
	return config.encode()
}

func (*server) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: validateSource(ctx, dataSources, req.TypeName, req.Config)}, nil
}

func (s *server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	resp := &tfprotov6.ReadDataSourceResponse{}
	resp.Diagnostics = rpc{failure: "Cannot read", subject: req.TypeName}.run(ctx, func(ctx context.Context) (err error) {
		resp.State, err = s.readSource(ctx, dataSources, req.TypeName, req.Config)
		return err
	})
	return resp, nil
}
