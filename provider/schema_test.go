package provider

import (
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/provider/source"
)

func TestSchemasAreDescribedAndOnlyArgumentsCanBeSet(t *testing.T) {
	var visit func(path string, block *tfprotov6.SchemaBlock)
	visit = func(path string, block *tfprotov6.SchemaBlock) {
		if block.Description == "" {
			t.Errorf("%s has no description", path)
		}
		for _, a := range block.Attributes {
			if a.Description == "" {
				t.Errorf("%s.%s has no description", path, a.Name)
			}
			// An omitted namespace reads as its default; a given one is never changed.
			if a.Computed && a.Optional && a.Name != "namespace" {
				t.Errorf("%s.%s is read from the cluster, but can be set", path, a.Name)
			}
			if secret := []string{"data", "binary_data", "token", "sensitive_object", "sensitive_objects"}; slices.Contains(secret, a.Name) && !a.Sensitive {
				t.Errorf("%s.%s is not sensitive", path, a.Name)
			}
		}
		for _, nested := range block.BlockTypes {
			visit(path+"."+nested.TypeName, nested.Block)
		}
	}
	visit("provider", providerSchema.Block)
	visit(manifestType, manifestSchema.Block)
	visit("list", listSchema.Block)
	for name, s := range source.Data {
		visit("data."+name, s.Schema.Block)
	}
	for name, s := range source.Ephemeral {
		visit("ephemeral."+name, s.Schema.Block)
	}
}
