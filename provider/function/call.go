package function

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
	"terraform-provider-kubernetes/payload/stream"
	"terraform-provider-kubernetes/provider/tf"
)

// Signatures describes all functions to Terraform.
func Signatures() map[string]*tfprotov6.Function {
	all := make(map[string]*tfprotov6.Function, len(All))
	for name, f := range All {
		all[name] = &tfprotov6.Function{
			Summary:           f.summary,
			Description:       f.description,
			DescriptionKind:   tfprotov6.StringKindMarkdown,
			Parameters:        f.parameters,
			VariadicParameter: f.variadic,
			Return:            &tfprotov6.FunctionReturn{Type: f.result},
		}
	}
	return all
}

// Evaluate calls the function with the arguments that Terraform has sent.
func (f Function) Evaluate(encoded []*tfprotov6.DynamicValue) (*tfprotov6.DynamicValue, error) {
	arguments := make([]any, len(encoded))
	for i := range encoded {
		parameter := f.variadic
		if i < len(f.parameters) {
			parameter = f.parameters[i]
		}
		if encoded[i] == nil || len(encoded[i].MsgPack) == 0 {
			// This is how OpenTofu sends a null.
			continue
		}
		if tf.IsOversized(encoded[i]) && parameter.Type.Is(tftypes.String) {
			return nil, stream.ErrTooLarge
		}
		var err error
		if arguments[i], err = payload.Wire(encoded[i].MsgPack).Decode(parameter.Type); err != nil {
			return nil, err
		}
	}
	// Terraform holds back a call with an unknown argument, but not with an unknown inside one.
	var result any = tree.Unknown{}
	if !tree.HasUnknown(arguments) {
		var err error
		if result, err = f.call(arguments); err != nil {
			return nil, err
		}
	}
	return &tfprotov6.DynamicValue{MsgPack: payload.Encode(result, f.result)}, nil
}
