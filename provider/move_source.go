package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

var errNotMovable = errors.New("only kubectl_manifest and the resources of hashicorp/kubernetes that stand for " +
	"one whole object can be moved. Take this one out of state with a removed block, " +
	`and import the object or declare its fields with ownership = "patch"`)

// A sourceObject is what another provider's state says of its object.
type sourceObject struct {
	identity
	UID string `json:"uid"`
}

// sourceMetadata is a block, and so a list of one, in most typed resources. The newest have an object.
type sourceMetadata []sourceObject

func (m *sourceMetadata) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		*m = make(sourceMetadata, 1)
		return json.Unmarshal(data, &(*m)[0])
	}
	return json.Unmarshal(data, (*[]sourceObject)(m))
}

// movedObject finds the object in the state of another provider's resource. The uid may be empty.
func movedObject(sourceType string, state []byte) (ref kinds.Ref, uid string, err error) {
	typed, isTyped := kinds.Typed(sourceType)
	if !isTyped && sourceType != "kubectl_manifest" {
		return kinds.Ref{}, "", errNotMovable
	}
	// kubectl_manifest names its object at the top level, and a typed resource in its metadata.
	var source struct {
		sourceObject
		Metadata sourceMetadata `json:"metadata"`
	}
	if err := json.Unmarshal(state, &source); err != nil {
		return kinds.Ref{}, "", fmt.Errorf("its state cannot be read: %w", err)
	}
	object := cmp.Or(only(source.Metadata), source.sourceObject)
	if ref = kinds.Ref(object.identity); isTyped {
		ref.APIVersion, ref.Kind = typed.APIVersion, typed.Kind
	}
	if err := ref.Check(); err != nil {
		return kinds.Ref{}, "", fmt.Errorf("its state names no object: %w. Remove it from state and import the object", err)
	}
	return ref, object.UID, nil
}
