package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
)

var upgrading = rpc{failure: "Cannot open the state of", subject: manifestType}

// UpgradeResourceState needs no cluster.
func (*server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	resp := &tfprotov6.UpgradeResourceStateResponse{}
	resp.Diagnostics = upgrading.run(ctx, func(context.Context) (err error) {
		resp.UpgradedState, err = openState(req.RawState, req.Version)
		return err
	})
	return resp, nil
}

// openState reads our state, and that of hashicorp/kubernetes, whose attributes are a subset of ours.
func openState(raw *tfprotov6.RawState, version int64) (*tfprotov6.DynamicValue, error) {
	if version > stateVersion {
		return nil, fmt.Errorf("it has version %d, from a newer release of this provider. Upgrade the provider", version)
	}
	wire, err := payload.FromState(raw.JSON, manifestSchema.valueType)
	opened := &tfprotov6.DynamicValue{MsgPack: wire}
	if err != nil || version == stateVersion {
		return opened, err
	}
	r, err := manifestSchema.decode(opened)
	if err != nil {
		return nil, err
	}
	for _, block := range manifestSchema.Block.BlockTypes {
		if r.plain[block.TypeName] == nil {
			r.set(block.TypeName, []any{})
		}
	}
	object, _ := r.plain["object"].(tree.Object)
	manifest{record: r}.setOutputs(lifecycle.Inherited(object))
	return r.encode(), nil
}
