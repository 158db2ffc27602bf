package provider

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
)

var listSchema = newSchema(0,
	"Finds objects for `terraform query` to import, and skips those that a controller owns.",
	searchMembers...)

// searchMembers select objects of one kind.
var searchMembers = []member{
	required("api_version", tftypes.String, "The objects' API version, such as `apps/v1`."),
	required("kind", tftypes.String, "The objects' kind."),
	optional("namespace", tftypes.String, "The namespace to look in. The default is `default`. A cluster-scoped kind ignores it."),
	optional("all_namespaces", tftypes.Bool, "Whether to look in every namespace."),
	optional("label_selector", tftypes.String, "A label selector, such as `app=web,tier!=db`."),
	optional("field_selector", tftypes.String, "A field selector, such as `metadata.name!=default`."),
}

type searchArguments struct {
	APIVersion    string `json:"api_version"`
	Kind          string `json:"kind"`
	Namespace     string `json:"namespace"`
	AllNamespaces bool   `json:"all_namespaces"`
	LabelSelector string `json:"label_selector"`
	FieldSelector string `json:"field_selector"`
}

func searchOf(config record) (lifecycle.Search, error) {
	var a searchArguments
	if err := config.bind(&a); err != nil {
		return lifecycle.Search{}, err
	}
	query := cluster.Query{LabelSelector: a.LabelSelector, FieldSelector: a.FieldSelector}
	switch {
	case !a.AllNamespaces:
		query.Namespace = cmp.Or(a.Namespace, kinds.DefaultNamespace)
	case a.Namespace != "":
		return lifecycle.Search{}, at(tree.At("all_namespaces"), errors.New("this cannot go with namespace. Remove one of the two"))
	}
	return lifecycle.Search{APIVersion: a.APIVersion, Kind: a.Kind, Query: query}, nil
}

var listing = rpc{failure: "Cannot list", subject: manifestType}

func decodeSearch(encoded *tfprotov6.DynamicValue) (lifecycle.Search, error) {
	config, err := listSchema.decode(encoded)
	if err != nil {
		return lifecycle.Search{}, err
	}
	return searchOf(config)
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
		found, err := s.engine().Find(ctx, search)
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
		// A query's JSON output knows no sensitivity.
		resource.SensitiveObject = nil
		result.Resource = stateOf(resource).encode()
	}
	return result
}
