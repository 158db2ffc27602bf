package crd

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// Repair mends an object whose apply has failed with [cluster.StaleEntries], and
// returns it as it is then. It needs only the rights to get and patch the object.
//
// An apply converts the object to the version of each entry in its
// managedFields. That fails if the CRD has dropped the version, or if the object
// has a field that the version lacks. Repair moves the entries in versions that
// are not served to the version of the handle or, if there are none, all
// entries. Every manager keeps its fields, and no value changes.
//
// So an apply can need two repairs. When no entry is left to move, or the
// object is gone, Repair writes nothing and returns nil.
func Repair(ctx context.Context, object cluster.Object, live tree.Object) (tree.Object, error) {
	foreign := foreignVersions(ownership.LedgerOf(live), object.Ref.APIVersion)
	if len(foreign) == 0 {
		return nil, nil
	}
	stale, err := unserved(ctx, object, foreign)
	if err != nil {
		return nil, err
	}
	if len(stale) == 0 {
		stale = foreign
	}
	repaired, err := rewrite{object: object, stale: stale}.run(ctx, live)
	if err != nil {
		return nil, fmt.Errorf("moving the entries of metadata.managedFields to %s: %w", object.Ref.APIVersion, err)
	}
	return repaired, nil
}

func unserved(ctx context.Context, object cluster.Object, apiVersions []string) ([]string, error) {
	var found []string
	for _, apiVersion := range apiVersions {
		kind := object.Kind
		kind.GroupVersionKind = schema.FromAPIVersionAndKind(apiVersion, kind.Kind)
		// Whoever may write an object may put any text in an entry, and it must not steer a request.
		if kind.Group != object.Kind.Group || kinds.CheckAPIVersion(apiVersion) != nil {
			found = append(found, apiVersion)
			continue
		}
		listing, err := object.Client.Listing(ctx, kind)
		if err != nil {
			return nil, err
		}
		if !listing.Served {
			found = append(found, apiVersion)
		}
	}
	return found, nil
}
