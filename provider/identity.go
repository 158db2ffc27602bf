package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kinds"
)

// identitySchema is that of hashicorp/kubernetes, version included.
var identitySchema = &tfprotov6.ResourceIdentitySchema{
	Version: 1,
	IdentityAttributes: []*tfprotov6.ResourceIdentitySchemaAttribute{
		{Name: "api_version", Type: tftypes.String, RequiredForImport: true, Description: "The object's API version, such as `apps/v1`."},
		{Name: "kind", Type: tftypes.String, RequiredForImport: true, Description: "The object's kind."},
		{Name: "name", Type: tftypes.String, RequiredForImport: true, Description: "The object's name."},
		{Name: "namespace", Type: tftypes.String, OptionalForImport: true, Description: "The object's namespace, which is empty for a cluster-scoped kind."},
	},
}

// identityRecords reads and writes identities as records.
var identityRecords = func() schema {
	valueType, _ := identitySchema.ValueType().(tftypes.Object)
	return schema{valueType: valueType}
}()

// An identity is a [kinds.Ref] as Terraform stores it.
type identity struct {
	APIVersion string `json:"api_version"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
}

func (*server) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{
		IdentitySchemas: map[string]*tfprotov6.ResourceIdentitySchema{manifestType: identitySchema},
	}, nil
}

func (*server) UpgradeResourceIdentity(ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	resp := &tfprotov6.UpgradeResourceIdentityResponse{}
	resp.Diagnostics = upgrading.run(ctx, func(context.Context) error {
		var stored identity
		err := json.Unmarshal(req.RawIdentity.JSON, &stored)
		if err == nil {
			resp.UpgradedIdentity, err = identityOf(kinds.Ref(stored))
		}
		return err
	})
	return resp, nil
}

func identityOf(ref kinds.Ref) (*tfprotov6.ResourceIdentityData, error) {
	data, err := json.Marshal(identity(ref))
	if err != nil {
		return nil, err
	}
	// Terraform reads an identity only as MessagePack.
	r, err := identityRecords.decode(&tfprotov6.DynamicValue{JSON: data})
	if err != nil {
		return nil, err
	}
	encoded, err := r.encode()
	return &tfprotov6.ResourceIdentityData{IdentityData: encoded}, err
}

func refOf(encoded *tfprotov6.ResourceIdentityData) (kinds.Ref, error) {
	r, err := identityRecords.decode(encoded.IdentityData)
	if err != nil {
		return kinds.Ref{}, err
	}
	var given identity
	if err := r.bind(&given); err != nil {
		return kinds.Ref{}, err
	}
	return kinds.Ref(given), kinds.Ref(given).Check()
}
