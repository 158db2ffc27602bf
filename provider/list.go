package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/manifest/lifecycle"
	"terraform-provider-kubernetes/provider/arguments"
	"terraform-provider-kubernetes/provider/tf"
)

var listSchema = tf.NewSchema(0,
	"Finds objects for `terraform query` to import, and skips those that a controller owns.",
	arguments.SearchMembers...)

var listing = rpc{failure: "Cannot list", subject: manifestType}

func decodeSearch(encoded *tfprotov6.DynamicValue) (cluster.Search, error) {
	config, err := listSchema.Decode(encoded)
	if err != nil {
		return cluster.Search{}, err
	}
	return arguments.SearchOf(config)
}

func (*server) ValidateListResourceConfig(ctx context.Context, req *tfprotov6.ValidateListResourceConfigRequest) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	return &tfprotov6.ValidateListResourceConfigResponse{Diagnostics: listing.run(ctx, func(context.Context) error {
		_, err := decodeSearch(req.Config)
		return err
	})}, nil
}

func (s *server) ListResource(ctx context.Context, req *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	var results []tfprotov6.ListResourceResult
	diagnostics := listing.run(ctx, func(ctx context.Context) error {
		search, err := decodeSearch(req.Config)
		if err != nil {
			return err
		}
		search.Limit = req.Limit
		found, err := s.session.Load().engine.Find(ctx, search)
		for _, resource := range found {
			results = append(results, listResult(resource, req.IncludeResource))
		}
		return err
	})
	switch {
	case len(results) > 0:
		results[0].Diagnostics = diagnostics
	case len(diagnostics) > 0:
		results = []tfprotov6.ListResourceResult{{Diagnostics: diagnostics}}
	}
	return &tfprotov6.ListResourceServerStream{Results: slices.Values(results)}, nil
}

func listResult(resource lifecycle.Resource, withState bool) tfprotov6.ListResourceResult {
	result := tfprotov6.ListResourceResult{DisplayName: resource.Ref().String(), Identity: identityOf(resource.Ref())}
	if withState {
		// The JSON output of a query would print sensitive values.
		resource.Outputs.SensitiveObject = nil
		result.Resource = stateOf(resource).Encode()
	}
	return result
}
