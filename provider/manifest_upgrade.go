package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/manifest/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
)

// upgrade reads our state, and that of hashicorp/kubernetes, whose attributes are a subset of ours.
func (r manifestResource) upgrade(raw *tfprotov6.RawState, version int64) (*tfprotov6.DynamicValue, error) {
	if version > stateVersion {
		return nil, newerStateError(version)
	}
	wire, err := payload.FromState(raw.JSON, manifestSchema.ValueType)
	opened := &tfprotov6.DynamicValue{MsgPack: wire}
	if err != nil || version == stateVersion {
		return opened, err
	}
	stored, err := manifestSchema.Decode(opened)
	if err != nil {
		return nil, err
	}
	for _, block := range manifestSchema.Block.BlockTypes {
		if stored.Plain[block.TypeName] == nil {
			stored.Set(block.TypeName, []any{})
		}
	}
	state := lifecycle.Resource{Outputs: outputsOf(stored)}
	if object, _ := state.Outputs.Object.(tree.Object); version <= inheritedVersion {
		state.Outputs = forecast.Inherited(object)
	}
	state.ObjectFields, err = parseEach(stored, "object_fields", tree.ParsePath)
	manifest{Record: stored}.setOutputs(r.engine.Upgraded(state))
	return stored.Encode(), err
}

func newerStateError(version int64) error {
	return fmt.Errorf("it has version %d, from a newer release of this provider. Upgrade the provider", version)
}
