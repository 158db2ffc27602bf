package lifecycle

import (
	"encoding/json"
	"fmt"

	"terraform-provider-kubernetes/internal/intent"
)

// memoryFormat is the version of private state. Every earlier one must stay readable.
const memoryFormat = 1

// Memory is a resource's private state. It holds no value of a sensitive or write-only field.
type Memory struct {
	// Format is zero in state that another provider wrote.
	Format int `json:"format"`
	// The baseline is embedded because its fields stand beside the others in the JSON.
	intent.Baseline
	// WaitPending means that the last update did not see its object become usable, or its wait block hold.
	WaitPending bool `json:"wait_pending,omitempty"`
	// Replacing passes from the plan that asks for a replacement to the plan of
	// the new object. It never reaches state.
	Replacing bool `json:"replacing,omitempty"`
}

// Replacing is the private state of a plan that asks for a replacement.
var Replacing = Memory{Format: memoryFormat, Replacing: true}

// DecodeMemory reads private state. That of another provider reads as empty.
func DecodeMemory(private []byte) (Memory, error) {
	var header struct {
		Format int `json:"format"`
	}
	if json.Unmarshal(private, &header) != nil || header.Format == 0 {
		return Memory{}, nil //nolint:nilerr // hashicorp/kubernetes keeps MessagePack there.
	}
	if header.Format > memoryFormat {
		return Memory{}, fmt.Errorf("its private state has format %d, from a newer release of this provider. Upgrade the provider", header.Format)
	}
	var memory Memory
	if err := json.Unmarshal(private, &memory); err != nil {
		return Memory{}, fmt.Errorf("its private state is damaged: %w. Remove the resource from state and import it", err)
	}
	return memory, nil
}

// Encode writes private state.
func (m Memory) Encode() []byte {
	data, _ := json.Marshal(m) //nolint:errchkjson // Plain values always encode.
	return data
}
