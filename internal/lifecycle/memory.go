package lifecycle

import (
	"encoding/json"
	"fmt"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/tree"
)

// memoryFormat is the version of private state. Every earlier one must stay readable.
const memoryFormat = 1

// Memory is a resource's private state. It holds no value of a sensitive or write-only field.
type Memory struct {
	// Format is zero in state that another provider wrote.
	Format int `json:"format"`
	// Accepted holds where the cluster's answer to our last write differed from it.
	Accepted drift.Record `json:"accepted,omitempty"`
	// Overwritten holds the declared values that refreshes have since replaced by drift.
	Overwritten drift.Record `json:"overwritten,omitempty"`
	// WriteOnly is the outline of manifest_wo as it was last sent.
	WriteOnly tree.Object `json:"write_only,omitempty"`
	// ManualEdits holds, by manager and in the FieldsV1 format, the undeclared
	// fields that the last refresh found people to have added.
	ManualEdits map[string]tree.Object `json:"manual_edits,omitempty"`
	// ManualPlaces names those fields, so that a plan can without a request.
	ManualPlaces []string `json:"manual_places,omitempty"`
	// TakeOver means that the next write takes the manifest's fields from Authors and from people.
	TakeOver bool     `json:"take_over,omitempty"`
	Authors  []string `json:"authors,omitempty"`
	// WaitPending means that the last update's wait did not succeed.
	WaitPending bool `json:"wait_pending,omitempty"`
	// WriteOnlyPending means that manifest_wo was due in an update that may not have taken effect.
	WriteOnlyPending bool `json:"write_only_pending,omitempty"`
	// Unfinished means that a failed update may have left us holding undeclared
	// fields. Strays has those that the last refresh found, in the FieldsV1 format.
	Unfinished bool        `json:"unfinished,omitempty"`
	Strays     tree.Object `json:"strays,omitempty"`
	// OtherNames are the field managers that failed updates may have moved our fields to.
	OtherNames []string `json:"other_names,omitempty"`
	// Replacing passes from the plan that asks for a replacement to the plan of
	// the new object. It never reaches state.
	Replacing bool `json:"replacing,omitempty"`
}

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

// Replacing is the private state of a plan that asks for a replacement.
var Replacing = Memory{Format: memoryFormat, Replacing: true}
