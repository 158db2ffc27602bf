package provider

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/manifest/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
)

// move keeps the object's name and the old field manager, and the refresh that follows reads the object.
// It goes by the type's name, since the two CLIs spell a source address differently.
func (r manifestResource) move(req *tfprotov6.MoveResourceStateRequest, resp *tfprotov6.MoveResourceStateResponse) error {
	if req.SourceTypeName == manifestType {
		return r.moveManifest(req, resp)
	}
	if kind, isPatch := patchResources[req.SourceTypeName]; isPatch {
		patch, manager, err := movedPatch(kind, req.SourceState.JSON)
		state := stateOf(lifecycle.Resource{Manifest: patch, Outputs: forecast.Outputs{Object: kinds.RefOf(patch).Stub()}})
		state.Set("ownership", string(intent.Patch))
		state.Set("field_manager", []any{tree.Object{"name": manager}})
		resp.TargetState = state.Encode()
		return err
	}
	ref, err := movedObject(req.SourceTypeName, req.SourceState.JSON)
	state := stateOf(lifecycle.Resource{Outputs: forecast.Outputs{Object: ref.Stub()}})
	isTyped := req.SourceTypeName != kubectlManifest
	if isTyped {
		state.Set("field_manager", []any{tree.Object{"name": ownership.OldProviders}})
	} else if err == nil {
		err = state.takeKubectl(req.SourceState.JSON)
	}
	resp.TargetState, resp.TargetPrivate, resp.TargetIdentity = state.Encode(), lifecycle.MemoryOfMove(isTyped).Encode(), identityOf(ref)
	return err
}

// moveManifest takes a kubernetes_manifest over from a provider of another address.
func (r manifestResource) moveManifest(req *tfprotov6.MoveResourceStateRequest, resp *tfprotov6.MoveResourceStateResponse) error {
	opened, err := r.upgrade(req.SourceState, req.SourceSchemaVersion)
	if err != nil {
		return err
	}
	state, err := decodeManifest(opened, req.SourcePrivate)
	resp.TargetState, resp.TargetPrivate, resp.TargetIdentity = opened, req.SourcePrivate, identityOf(state.resource.Ref())
	return err
}
