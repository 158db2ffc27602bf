package lifecycle

import (
	"encoding/json"
	"fmt"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/tree"
)

// memoryFormat is the version of private state. Every earlier one must stay readable.
const memoryFormat = 5

// Memory is a resource's private state. It holds no value of a sensitive or write-only field.
type Memory struct {
	// Format is zero in state that another provider wrote.
	Format int `json:"format"`
	// The record is embedded because its fields stand beside the others in the JSON.
	step.Record
	// Stamp identifies this instance of the resource. It is empty if the object has no stamp.
	Stamp kinds.Stamp `json:"stamp,omitempty"`
	// Applied is the fingerprint of the manifest as it was last applied, before any drift.
	Applied string `json:"applied,omitempty"`
	// Refreshed means that a refresh has followed the last apply.
	Refreshed bool `json:"refreshed,omitempty"`
	// Resumable means that a create failed on an object that had been handed over to it. The resource is
	// tainted, but its replacement must keep the object, which may hold older data.
	Resumable bool `json:"resumable,omitempty"`
	// ObjectFields is the selection that object holds. Nil means all but free text.
	ObjectFields *[]string `json:"object_fields,omitempty"`

	// JustMoved means that no refresh has followed a move from another provider.
	JustMoved bool `json:"just_moved,omitempty"`

	// The rest passes from a plan to the steps that follow it, and never reaches state.

	// Replaces tells the plan of a new object about the one that it replaces.
	Replaces *predecessor `json:"replaces,omitempty"`
	// Successor tells a delete that a create follows.
	Successor *successor `json:"successor,omitempty"`
	// Step is what an update or a destroy does.
	Step step.Step `json:"step,omitzero"`
}

func (m Memory) selection() forecast.Selection {
	if m.ObjectFields == nil {
		return nil
	}
	selection := forecast.Selection{}
	for _, text := range *m.ObjectFields {
		if path, err := tree.ParsePath(text); err == nil {
			selection = append(selection, path)
		}
	}
	return selection
}

func (m *Memory) setSelection(selection forecast.Selection) {
	if m.ObjectFields = nil; selection == nil {
		return
	}
	texts := make([]string, len(selection))
	for i, path := range selection {
		texts[i] = path.String()
	}
	m.ObjectFields = &texts
}

// stored returns the memory as an apply leaves it in state.
func (m Memory) stored() Memory {
	m.Refreshed, m.Replaces, m.Successor, m.Step = false, nil, nil, step.Step{}
	return m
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
	// Each format only adds fields. The first refresh fills in Applied and Cluster. What an older one has
	// inherited from another provider is not known.
	memory.Format, memory.Inherited = memoryFormat, memory.Inherited || header.Format < 3
	return memory, nil
}

// Encode writes private state.
func (m Memory) Encode() []byte {
	data, _ := json.Marshal(m) //nolint:errchkjson // Plain values always encode.
	return data
}
