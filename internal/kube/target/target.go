// Package target looks a name up in the cluster: its kind, its schema, and the object that has it.
package target

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// ErrClusterUnknown is what a [Cluster] returns while the provider's
// configuration depends on something that the apply will create.
var ErrClusterUnknown = errors.New("the provider's configuration is not known until apply")

// A Cluster returns the cluster's client. It is called for each use, so that a
// configuration that needs no cluster needs no connection either.
type Cluster func() (*cluster.Client, error)

// IsUnknown reports whether the provider has no configuration yet, as under "terraform validate".
func (connect Cluster) IsUnknown() bool {
	_, err := connect()
	return errors.Is(err, ErrClusterUnknown)
}

// A Target is one name in the cluster, with all that is known about its kind.
type Target struct {
	// Ref has the namespace that the server will use.
	Ref    kinds.Ref
	Kind   morph.Kind
	Object cluster.Object
}

// Resolve looks up the kind of ref, at ref's own version.
func (connect Cluster) Resolve(ctx context.Context, ref kinds.Ref) (Target, error) {
	report.About(ctx, ref.String())
	client, err := connect()
	if err != nil {
		return Target{}, err
	}
	kind, err := client.Kind(ctx, ref.GroupVersionKind())
	if err != nil {
		return Target{}, err
	}
	schema, err := client.Schema(ctx, kind)
	if err != nil {
		return Target{}, err
	}
	ref = ref.Scoped(kind.Namespaced)
	report.About(ctx, ref.String())
	return Target{
		Ref:    ref,
		Kind:   morph.Kind{Schema: schema, Rules: kinds.For(ref.GroupKind()), Namespaced: kind.Namespaced, HasStatus: kind.HasStatus},
		Object: cluster.Object{Ref: ref, Kind: kind, Client: client},
	}, nil
}

// Read resolves ref and reads its object, which is nil if there is none.
func (connect Cluster) Read(ctx context.Context, ref kinds.Ref) (Target, tree.Object, error) {
	t, err := connect.Resolve(ctx, ref)
	if err != nil {
		return t, nil, err
	}
	live, err := t.Object.Get(ctx)
	return t, live, err
}

// Find reads an object that state knows, at another version if its own is no
// longer served. The object is nil if it is gone, or its kind is.
func (connect Cluster) Find(ctx context.Context, ref kinds.Ref) (Target, tree.Object, error) {
	t, live, err := connect.Read(ctx, ref)
	absence, notServed := errors.AsType[*cluster.NotServedError](err)
	switch {
	case !notServed:
		return t, live, err
	case len(absence.Served) == 0:
		return t, nil, nil
	}
	ref.APIVersion = absence.Served[0].GroupVersion().String()
	return connect.Read(ctx, ref)
}

// UnlessUnknown returns an error as it is, unless that is [ErrClusterUnknown].
func UnlessUnknown(err error) error {
	if errors.Is(err, ErrClusterUnknown) {
		return nil
	}
	return err
}
