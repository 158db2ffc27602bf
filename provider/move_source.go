package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/provider/tf"
)

var errNotMovable = errors.New("only kubectl_manifest and the resources of hashicorp/kubernetes that stand for " +
	"an object in the cluster, or a part of one, can be moved. Take this one out of state with a removed block, and import the object")

// sourceMetadata is a block, and so a list of one, in most typed resources. The newest have an object.
type sourceMetadata []identity

func (m *sourceMetadata) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		*m = make(sourceMetadata, 1)
		return json.Unmarshal(data, &(*m)[0])
	}
	return json.Unmarshal(data, (*[]identity)(m))
}

// movedObject finds the object in the state of another provider's resource.
func movedObject(sourceType string, state []byte) (ref kinds.Ref, err error) {
	typed, isTyped := kinds.Typed(sourceType)
	if !isTyped && sourceType != kubectlManifest {
		return kinds.Ref{}, errNotMovable
	}
	// kubectl_manifest names its object at the top level, and a typed resource in its metadata.
	var source struct {
		identity
		Metadata sourceMetadata `json:"metadata"`
	}
	if err := json.Unmarshal(state, &source); err != nil {
		return kinds.Ref{}, fmt.Errorf("its state cannot be read: %w", err)
	}
	if ref = kinds.Ref(cmp.Or(tf.Only(source.Metadata), source.identity)); isTyped {
		ref.APIVersion, ref.Kind = typed.APIVersion, typed.Kind
	}
	if err := ref.Check(); err != nil {
		return kinds.Ref{}, fmt.Errorf("its state names no object: %w. Remove it from state and import the object", err)
	}
	return ref, nil
}
