package batch

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	// fewestListed is the number of objects from which one list is cheaper than a request for each.
	fewestListed = 5
	// listSurplus limits a list to this many times the number of objects wanted, since a namespace may
	// hold far more.
	listSurplus = 3
)

// A Listing holds the objects that lists have brought, in place of a request for each.
type Listing struct {
	cluster target.Cluster
	objects sync.Map // kinds.Ref to tree.Object
}

// List fetches objects with one list request for each kind and namespace that has enough of them. It
// ignores errors, such as a missing right to list, because [Listing.Find] reads any object that was
// not listed.
func List(ctx context.Context, from target.Cluster, refs []kinds.Ref) *Listing {
	groups := map[kinds.Ref]map[string]bool{}
	for _, ref := range refs {
		name := ref.Name
		if ref.Name = ""; groups[ref] == nil {
			groups[ref] = map[string]bool{}
		}
		groups[ref][name] = true
	}
	l := &Listing{cluster: from}
	_ = ForEach(slices.Collect(maps.Keys(groups)), func(group kinds.Ref) error {
		if len(groups[group]) < fewestListed {
			return nil
		}
		return l.add(cluster.WithPatience(report.Muted(ctx), time.Second), group, groups[group])
	})
	return l
}

func (l *Listing) add(ctx context.Context, group kinds.Ref, names map[string]bool) error {
	client, err := l.cluster()
	if err != nil {
		return err
	}
	kind, err := client.Kind(ctx, group.GroupVersionKind())
	if err != nil {
		return err
	}
	query := cluster.Query{Namespace: group.Namespace, Limit: int64(listSurplus * len(names))}
	return client.Each(ctx, kind, query, func(object tree.Object) error {
		if ref := kinds.RefOf(object); names[ref.Name] {
			l.objects.Store(ref, object)
		}
		return nil
	})
}

// Find is [target.Cluster.Find], without a request if the object was listed.
func (l *Listing) Find(ctx context.Context, ref kinds.Ref) (target.Target, tree.Object, error) {
	entry, _ := l.objects.LoadAndDelete(ref)
	live, wasListed := entry.(tree.Object)
	if !wasListed {
		return l.cluster.Find(ctx, ref)
	}
	t, err := l.cluster.Resolve(ctx, ref)
	if err != nil {
		return t, nil, err
	}
	return t, live, nil
}
