package provider

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/bundle"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/manifest/lifecycle"
	"terraform-provider-kubernetes/provider/function"
	"terraform-provider-kubernetes/provider/source"
)

// A server answers the RPCs of one provider configuration.
type server struct {
	version string
	session atomic.Pointer[session]
}

var _ tfprotov6.ProviderServerWithListResource = (*server)(nil) //nolint:staticcheck // The library offers no other way to list resources yet.

// A session is what configuring the provider sets up.
type session struct {
	// The cluster of steps returns [target.ErrClusterUnknown] while the configuration is unknown.
	steps   *step.Engine
	engine  *lifecycle.Engine
	bundles *bundle.Engine
}

func newServer(version string) *server {
	s := &server{version: version}
	s.start(options{Options: step.Options{Cluster: clusterUnknown}})
	return s
}

func clusterUnknown() (*cluster.Client, error) { return nil, target.ErrClusterUnknown }

// options are the provider's arguments that are not about the connection.
type options struct {
	step.Options
	objectFields forecast.Selection
	bundles      bundle.Options
}

func (s *server) start(options options) {
	steps := step.New(options.Options)
	s.session.Store(&session{steps: steps, engine: lifecycle.New(steps, options.objectFields), bundles: bundle.New(steps, options.bundles)})
}

var capabilities = &tfprotov6.ServerCapabilities{GetProviderSchemaOptional: true, MoveResourceState: true, PlanDestroy: true}

func (*server) GetMetadata(context.Context, *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	resp := &tfprotov6.GetMetadataResponse{
		ServerCapabilities: capabilities,
		ListResources:      []tfprotov6.ListResourceMetadata{{TypeName: manifestType}},
	}
	for _, name := range slices.Sorted(maps.Keys(resourceTypes)) {
		resp.Resources = append(resp.Resources, tfprotov6.ResourceMetadata{TypeName: name})
	}
	for _, name := range slices.Sorted(maps.Keys(source.Data)) {
		resp.DataSources = append(resp.DataSources, tfprotov6.DataSourceMetadata{TypeName: name})
	}
	for _, name := range slices.Sorted(maps.Keys(source.Ephemeral)) {
		resp.EphemeralResources = append(resp.EphemeralResources, tfprotov6.EphemeralResourceMetadata{TypeName: name})
	}
	for _, name := range slices.Sorted(maps.Keys(function.All)) {
		resp.Functions = append(resp.Functions, tfprotov6.FunctionMetadata{Name: name})
	}
	return resp, nil
}

func (*server) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resources := make(map[string]*tfprotov6.Schema, len(resourceTypes))
	for name, t := range resourceTypes {
		resources[name] = t.schema.Schema
	}
	return &tfprotov6.GetProviderSchemaResponse{
		ServerCapabilities:       capabilities,
		Provider:                 providerSchema.Schema,
		ResourceSchemas:          resources,
		ListResourceSchemas:      map[string]*tfprotov6.Schema{manifestType: listSchema.Schema},
		DataSourceSchemas:        source.SchemasOf(source.Data),
		EphemeralResourceSchemas: source.SchemasOf(source.Ephemeral),
		Functions:                function.Signatures(),
	}, nil
}

// StopProvider has only to succeed: the plugin library then cancels the context of every RPC in flight.
func (*server) StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	return &tfprotov6.StopProviderResponse{}, nil
}
