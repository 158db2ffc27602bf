package provider

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/manifest/lifecycle"
)

// move keeps only the object's name, and the refresh that follows reads the object as an
// import does. It goes by the type's name, since the two CLIs spell a source address differently.
func (r manifestResource) move(req *tfprotov6.MoveResourceStateRequest, resp *tfprotov6.MoveResourceStateResponse) error {
	if req.SourceTypeName == manifestType {
		return r.moveManifest(req, resp)
	}
	ref, _, err := movedObject(req.SourceTypeName, req.SourceState.JSON)
	state := stateOf(lifecycle.Resource{Outputs: forecast.Outputs{Object: ref.Stub()}})
	resp.TargetState, resp.TargetIdentity = state.encode(), identityOf(ref)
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
