package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/provider/function"
)

func (*server) GetFunctions(context.Context, *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	return &tfprotov6.GetFunctionsResponse{Functions: function.Signatures()}, nil
}

func (*server) CallFunction(_ context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	resp := &tfprotov6.CallFunctionResponse{}
	err := report.Recovering(func() (err error) {
		f, exists := function.All[req.Name]
		if !exists {
			return fmt.Errorf("the provider has no function %s", req.Name)
		}
		resp.Result, err = f.Evaluate(req.Arguments)
		return err
	})
	if err != nil {
		// Given the argument's position, Terraform would print its value, which may hold Secrets.
		resp.Result, resp.Error = nil, &tfprotov6.FunctionError{Text: err.Error()}
	}
	return resp, nil
}
