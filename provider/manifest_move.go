package provider

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/forecast"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/lifecycle"
)

// move keeps only the object's name, and the refresh that follows reads the object as an
// import does. It goes by the type's name, since the two CLIs spell a source address differently.
func (manifestResource) move(req *tfprotov6.MoveResourceStateRequest, resp *tfprotov6.MoveResourceStateResponse) error {
	if req.SourceTypeName == manifestType {
		return moveManifest(req, resp)
	}
	ref, err := movedRef(req.SourceTypeName, req.SourceState.JSON)
	state := stateOf(lifecycle.Resource{Outputs: forecast.Outputs{Object: ref.Stub()}})
	resp.TargetState, resp.TargetIdentity = state.encode(), identityOf(ref)
	return err
}

// moveManifest takes a kubernetes_manifest over from a provider of another address.
func moveManifest(req *tfprotov6.MoveResourceStateRequest, resp *tfprotov6.MoveResourceStateResponse) error {
	opened, err := openState(req.SourceState, req.SourceSchemaVersion)
	if err != nil {
		return err
	}
	state, err := decodeManifest(opened, req.SourcePrivate)
	resp.TargetState, resp.TargetPrivate, resp.TargetIdentity = opened, req.SourcePrivate, identityOf(state.resource.Ref())
	return err
}

func movedRef(sourceType string, state []byte) (kinds.Ref, error) {
	typed, isTyped := typedResource(sourceType)
	if !isTyped && sourceType != "kubectl_manifest" {
		return kinds.Ref{}, errors.New("only kubectl_manifest and the resources of hashicorp/kubernetes that stand for one whole object can be moved. " +
			`Take this one out of state with a removed block, and import the object or declare its fields with ownership = "patch"`)
	}
	// kubectl_manifest names its object at the top level, and a typed resource in its metadata block.
	var source struct {
		identity
		Metadata []identity `json:"metadata"`
	}
	if err := json.Unmarshal(state, &source); err != nil {
		return kinds.Ref{}, fmt.Errorf("its state cannot be read: %w", err)
	}
	ref := kinds.Ref(cmp.Or(only(source.Metadata), source.identity))
	if isTyped {
		ref.APIVersion, ref.Kind = typed.apiVersion, typed.kind
	}
	if err := ref.Check(); err != nil {
		return kinds.Ref{}, fmt.Errorf("its state names no object: %w. Remove it from state and import the object", err)
	}
	return ref, nil
}
