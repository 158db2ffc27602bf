package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
	"terraform-provider-kubernetes/payload/stream"
)

func signatures() map[string]*tfprotov6.Function {
	all := make(map[string]*tfprotov6.Function, len(functions))
	for name, f := range functions {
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

func (*server) GetFunctions(context.Context, *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	return &tfprotov6.GetFunctionsResponse{Functions: signatures()}, nil
}

func (*server) CallFunction(_ context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	resp := &tfprotov6.CallFunctionResponse{}
	err := report.Recovering(func() (err error) {
		f, exists := functions[req.Name]
		if !exists {
			return fmt.Errorf("the provider has no function %s", req.Name)
		}
		resp.Result, err = f.evaluate(req.Arguments)
		return err
	})
	if err != nil {
		// Given the argument's position, Terraform would print its value, which may hold Secrets.
		resp.Result, resp.Error = nil, &tfprotov6.FunctionError{Text: err.Error()}
	}
	return resp, nil
}

func (f function) evaluate(encoded []*tfprotov6.DynamicValue) (*tfprotov6.DynamicValue, error) {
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
		if isOversized(encoded[i]) && parameter.Type.Is(tftypes.String) {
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
