package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/version"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/tree"
)

var errLookupPending = errors.New("this run has yet to write it")

// A chartsCluster answers a chart's questions with the cluster as the run will leave it.
type chartsCluster struct {
	Manager
	// prior is nil if there is no state.
	prior, config *state.Resource
}

func (c chartsCluster) Capabilities(ctx context.Context) (version.Info, []string, error) {
	steps := c.Steps
	client, err := steps.Cluster()
	if err != nil {
		return version.Info{}, nil, err
	}
	info, err := client.ServerVersion(ctx)
	if err != nil {
		return info, nil, err
	}
	apis, err := client.APIs(ctx)
	return info, append(apis, chart.APIsOf(steps.Run.DefinedKinds())...), err
}

func (c chartsCluster) Lookup(ctx context.Context, ref kinds.Ref) ([]tree.Object, error) {
	steps := c.Steps
	if steps.Run.WillWrite(func(id kinds.Identity) bool { return chart.LookupOf(ref).Covers(id) && !c.holds(id) }) {
		return nil, errLookupPending
	}
	client, err := steps.Cluster()
	if err != nil {
		return nil, err
	}
	kind, err := client.Kind(ctx, ref.GroupVersionKind())
	switch {
	case cluster.Reason(err) == cluster.NoKind:
		return nil, nil
	case err != nil:
		return nil, err
	case ref.Name == "":
		found, err := client.List(ctx, kind, cluster.Query{Namespace: ref.Namespace})
		return append([]tree.Object{}, found...), err
	case kind.Namespaced && ref.Namespace == "":
		// Helm finds nothing then.
		return nil, nil
	}
	_, live, err := steps.Cluster.Find(ctx, ref)
	if live == nil {
		return nil, err
	}
	return []tree.Object{live}, nil
}

func (c chartsCluster) Existing(ctx context.Context, refs []kinds.Ref) ([]tree.Object, error) {
	listing, found, positions := batch.List(ctx, c.Steps.Cluster, refs), make([]tree.Object, len(refs)), make([]int, len(refs))
	for i := range positions {
		positions[i] = i
	}
	return found, batch.ForEach(positions, func(i int) (err error) {
		if contents.IsSet(c.config.OverridesOf(refs[i]).Skip) {
			return nil
		}
		if _, found[i], err = listing.Find(ctx, refs[i]); err != nil && cluster.Reason(err) != cluster.NoKind {
			return fmt.Errorf("cannot read the generated values that %s may hold: %w", refs[i], err)
		}
		return nil
	})
}

// holds reports whether an object is in the bundle's state. A replacement is planned twice in one run.
func (c chartsCluster) holds(id kinds.Identity) bool {
	if c.prior == nil {
		return false
	}
	for _, it := range c.Read(c.prior).Items {
		if it.Ref.Identity() == id {
			return true
		}
	}
	return false
}

func (c chartsCluster) Owns(live tree.Object) bool {
	stamp := cmp.Or(c.prior, c.config).Memory.Stamp.InBundle(c.config.Namespace, c.config.Name)
	return policy.Owner{Stamp: stamp}.RightsTo(ownership.StampOf(live)).Kin
}
