package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
)

var upgrading = rpc{failure: "Cannot open the state of", subject: manifestType}

// UpgradeResourceState needs no cluster.
func (*server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	resp := &tfprotov6.UpgradeResourceStateResponse{}
	resp.Diagnostics = upgrading.run(ctx, func(context.Context) error {
		state, err := openState(req.RawState, req.Version)
		if err == nil {
			resp.UpgradedState, err = state.encode()
		}
		return err
	})
	return resp, nil
}

// openState reads our state, and that of hashicorp/kubernetes, whose attributes are a subset of ours.
func openState(raw *tfprotov6.RawState, version int64) (manifest, error) {
	if version > stateVersion {
		return manifest{}, fmt.Errorf("it has version %d, from a newer release of this provider. Upgrade the provider", version)
	}
	value, err := raw.Unmarshal(manifestSchema.valueType)
	if err != nil {
		return manifest{}, err
	}
	r, err := manifestSchema.record(value)
	state := manifest{record: r}
	if err != nil || version == stateVersion {
		return state, err
	}
	for _, block := range manifestSchema.Block.BlockTypes {
		if r.plain[block.TypeName] == nil {
			r.set(block.TypeName, []any{})
		}
	}
	object, _ := r.plain["object"].(tree.Object)
	state.setOutputs(lifecycle.Inherited(object))
	return state, nil
}
