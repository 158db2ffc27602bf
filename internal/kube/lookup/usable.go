package lookup

import (
	"context"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Usable reads an object once it is of use, as a token Secret is once it is
// filled. The object comes without its bookkeeping, and is nil if it does not exist.
func Usable(ctx context.Context, client *cluster.Client, ref kinds.Ref) (tree.Object, error) {
	object, err := Locate(ctx, client, ref)
	if err != nil {
		return nil, err
	}
	live, err := object.Get(ctx)
	if lacks := kinds.For(ref.GroupKind()).Lacks; err == nil && lacks != nil {
		live, err = wait.Until(ctx, object, live, func(live tree.Object) (string, error) {
			if live == nil {
				return "", nil
			}
			return lacks(live)
		})
	}
	if err != nil || live == nil {
		return nil, err
	}
	return morph.Shape(live, nil, mask.Copies(live)), nil
}
