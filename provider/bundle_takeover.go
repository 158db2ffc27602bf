package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/bundle/release"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/stages"
)

const adoptionAdvice = `Declare the objects in a bundle with ownership = "adopt", which takes them over in place`

func (bundleResource) importState(_ context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportedResource, error) {
	namespace, name, _ := strings.Cut(req.ID, "/")
	if stages.CheckNamespace(namespace) != nil || namespace == "" || !releaseName.MatchString(name) {
		return nil, fmt.Errorf("%q is not the namespace/name of a Helm release, and a bundle imports nothing else. %s", req.ID, adoptionAdvice)
	}
	state, private := releaseState(namespace, name)
	return &tfprotov6.ImportedResource{TypeName: bundleType, State: state, Private: private}, nil
}

var releaseName = regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`)

// move takes the two attributes that hashicorp/helm 2 and 3 have alike.
func (bundleResource) move(req *tfprotov6.MoveResourceStateRequest, resp *tfprotov6.MoveResourceStateResponse) error {
	if req.SourceTypeName != "helm_release" {
		return errors.New("only a helm_release can be moved into a bundle. Take this out of state with a removed block. " + adoptionAdvice)
	}
	var source struct{ Name, Namespace string }
	if err := json.Unmarshal(req.SourceState.JSON, &source); err != nil {
		return fmt.Errorf("its state is damaged: %w", err)
	}
	resp.TargetState, resp.TargetPrivate = releaseState(cmp.Or(source.Namespace, kinds.DefaultNamespace), source.Name)
	return nil
}

// releaseState keeps only a release's name. The refresh that follows reads Helm's record.
func releaseState(namespace, name string) (*tfprotov6.DynamicValue, []byte) {
	state := bundleSchema.Blank()
	state.Set("name", name)
	state.Set("namespace", namespace)
	state.Set("chart", nil)
	return state.Encode(), release.FromHelm(namespace, name).Encode()
}
