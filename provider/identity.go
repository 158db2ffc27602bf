package provider

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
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

var identityType = identitySchema.ValueType()

// An identity is a [kinds.Ref] as Terraform stores it.
type identity struct {
	APIVersion string `json:"api_version"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
}

func (*server) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	schemas := map[string]*tfprotov6.ResourceIdentitySchema{}
	for name, t := range resourceTypes {
		if t.identity != nil {
			schemas[name] = t.identity
		}
	}
	return &tfprotov6.GetResourceIdentitySchemasResponse{IdentitySchemas: schemas}, nil
}

func (*server) UpgradeResourceIdentity(ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	resp := &tfprotov6.UpgradeResourceIdentityResponse{}
	resp.Diagnostics = rpc{failure: cannotOpen, subject: req.TypeName}.run(ctx, func(context.Context) error {
		var stored identity
		err := json.Unmarshal(req.RawIdentity.JSON, &stored)
		resp.UpgradedIdentity = identityOf(kinds.Ref(stored))
		return err
	})
	return resp, nil
}

func identityOf(ref kinds.Ref) *tfprotov6.ResourceIdentityData {
	parts := tree.Object{"api_version": ref.APIVersion, "kind": ref.Kind, "namespace": ref.Namespace, "name": ref.Name}
	return &tfprotov6.ResourceIdentityData{IdentityData: &tfprotov6.DynamicValue{MsgPack: payload.Encode(parts, identityType)}}
}

func refOf(encoded *tfprotov6.ResourceIdentityData) (kinds.Ref, error) {
	parts, err := payload.Wire(encoded.IdentityData.MsgPack).Decode(identityType)
	ref := kinds.Ref{
		APIVersion: tree.Text(parts, "api_version"), Kind: tree.Text(parts, "kind"),
		Namespace: tree.Text(parts, "namespace"), Name: tree.Text(parts, "name"),
	}
	return ref, cmp.Or(err, ref.Check())
}
