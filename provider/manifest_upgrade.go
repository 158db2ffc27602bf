package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
)

func (manifestResource) upgrade(raw *tfprotov6.RawState, version int64) (*tfprotov6.DynamicValue, error) {
	return openState(raw, version)
}

// openState reads our state, and that of hashicorp/kubernetes, whose attributes are a subset of ours.
func openState(raw *tfprotov6.RawState, version int64) (*tfprotov6.DynamicValue, error) {
	if version > stateVersion {
		return nil, newerStateError(version)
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
	manifest{record: r}.setOutputs(forecast.Inherited(object))
	return r.encode(), nil
}

func newerStateError(version int64) error {
	return fmt.Errorf("it has version %d, from a newer release of this provider. Upgrade the provider", version)
}
