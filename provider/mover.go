package provider

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
)

// A Mover works out what a moved block will put into state, for a caller that runs without Terraform.
// It only reads the cluster.
type Mover struct{ engine *lifecycle.Engine }

// NewMover connects as an empty provider block would. A kubeconfig file and a
// context, unless they are empty, take the place of what the environment names.
func NewMover(kubeconfig, kubeContext string) (*Mover, error) {
	connection, err := connectionOf(providerSchema.blank(), os.Getenv)
	if err != nil {
		return nil, err
	}
	if kubeconfig != "" {
		connection = cluster.Connection{ConfigPaths: []string{kubeconfig}}
	}
	connection.Context = cmp.Or(kubeContext, connection.Context)
	connection.UserAgent = "terraform-provider-kubernetes convert"
	client, err := cluster.Connect(connection)
	if err != nil {
		return nil, err
	}
	return &Mover{engine: lifecycle.New(step.New(step.Options{Cluster: func() (*cluster.Client, error) { return client, nil }}), nil)}, nil
}

// Move takes the type and the state of another provider's resource. It returns
// the manifest that the resource would have after a move.
func (m *Mover) Move(ctx context.Context, sourceType string, state []byte) (tree.Object, error) {
	ref, uid, err := movedObject(sourceType, state)
	if err != nil {
		return nil, err
	}
	resource, err := m.engine.Import(ctx, ref)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	if object, _ := resource.Outputs.Object.(tree.Object); uid != "" && uid != kinds.UID(object) {
		return nil, fmt.Errorf("%s has another uid in the cluster than in state. If it lives in another cluster, "+
			"choose that one with --kubeconfig or --context. If it was recreated, apply first", ref)
	}
	manifest, _ := resource.Manifest.(tree.Object)
	return manifest, nil
}
