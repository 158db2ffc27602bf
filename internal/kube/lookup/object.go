// Package lookup reads objects that the configuration does not manage, for data
// sources and ephemeral resources.
package lookup

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/openapi"
)

// Found is an object in two parts of the same structure. Either is nil if it would be empty.
type Found struct{ Public, Sensitive any }

// Object reads one object of any kind. With a spec it waits for the kind to be
// served, for the object to exist and for the spec to hold.
func Object(ctx context.Context, client *cluster.Client, ref kinds.Ref, spec *wait.Spec) (Found, error) {
	object, err := Locate(ctx, client, ref)
	for pacer := cluster.NewPacer(); spec != nil && mayBeInstalled(err); {
		report.Progress(ctx, fmt.Sprintf("Waiting for the cluster to serve %s in %s", ref.Kind, ref.APIVersion))
		if !pacer.Pause(ctx) {
			break
		}
		object, err = Locate(ctx, client, ref)
	}
	if err != nil {
		return Found{}, err
	}
	kindSchema, err := client.Schema(ctx, object.Kind)
	if err != nil {
		return Found{}, err
	}
	live, err := object.Get(ctx)
	if err == nil && spec != nil {
		live, err = wait.For(ctx, object, live, wait.Request{Spec: *spec, Schema: kindSchema, Hidden: sensitiveFields(object.Kind)})
	}
	if err != nil || live == nil {
		return Found{}, err
	}
	return split(live, object.Kind, kindSchema), nil
}

// Objects reads all that a search selects, in the server's order.
func Objects(ctx context.Context, client *cluster.Client, search cluster.Search) ([]Found, error) {
	report.About(ctx, "objects of the kind "+search.Kind)
	kind, err := client.Kind(ctx, schema.FromAPIVersionAndKind(search.APIVersion, search.Kind))
	if err != nil {
		return nil, err
	}
	objects, err := client.List(ctx, kind, search.Query)
	if err != nil || len(objects) == 0 {
		return nil, err
	}
	kindSchema, err := client.Schema(ctx, kind)
	if err != nil {
		return nil, err
	}
	found := make([]Found, len(objects))
	for i, live := range objects {
		found[i] = split(live, kind, kindSchema)
	}
	return found, nil
}

// Locate returns the handle on a name, and makes that the subject of the report.
func Locate(ctx context.Context, client *cluster.Client, ref kinds.Ref) (cluster.Object, error) {
	report.About(ctx, ref.String())
	object, err := client.Object(ctx, ref)
	if err == nil {
		report.About(ctx, object.Ref.String())
	}
	return object, err
}

// mayBeInstalled reports whether err is about a kind that a CRD may yet bring.
func mayBeInstalled(err error) bool {
	absence, notServed := errors.AsType[*cluster.NotServedError](err)
	return notServed && len(absence.Served) == 0 && !kinds.BuiltIn(absence.Wanted.Group)
}

func sensitiveFields(kind cluster.Kind) tree.Paths {
	return kinds.For(kind.GroupKind()).Sensitive
}

func split(live tree.Object, kind cluster.Kind, kindSchema *openapi.Schema) Found {
	public, sensitive := morph.Split(morph.Shape(live, kindSchema, mask.Copies(live)), sensitiveFields(kind))
	return Found{Public: public, Sensitive: sensitive}
}
