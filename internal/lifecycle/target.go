package lifecycle

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// A target is one name in the cluster, with all that is known about its kind.
type target struct {
	cluster.Object
	kind   morph.Kind
	engine *Engine
}

// target looks up ref at its own version.
func (e *Engine) target(ctx context.Context, ref kinds.Ref) (target, error) {
	report.About(ctx, ref.String())
	client, err := e.options.Connect()
	if err != nil {
		return target{}, err
	}
	kind, err := client.Kind(ctx, ref.GroupVersionKind())
	if err != nil {
		return target{}, err
	}
	schema, err := client.Schema(ctx, kind)
	if err != nil {
		return target{}, err
	}
	ref = ref.Scoped(kind.Namespaced)
	report.About(ctx, ref.String())
	return target{
		Object: cluster.Object{Ref: ref, Kind: kind, Client: client},
		kind:   morph.Kind{Schema: schema, Rules: kinds.For(ref.GroupKind()), Namespaced: kind.Namespaced, HasStatus: kind.HasStatus},
		engine: e,
	}, nil
}

// find reads an object that state knows, at another version if its own is no
// longer served. The object is nil if it is gone, or its kind is.
func (e *Engine) find(ctx context.Context, ref kinds.Ref) (target, tree.Object, error) {
	t, live, err := e.read(ctx, ref)
	absence, notServed := errors.AsType[*cluster.NotServedError](err)
	switch {
	case !notServed:
		return t, live, err
	case len(absence.Served) == 0:
		return t, nil, nil
	}
	ref.APIVersion = absence.Served[0].GroupVersion().String()
	return e.read(ctx, ref)
}

func (e *Engine) read(ctx context.Context, ref kinds.Ref) (target, tree.Object, error) {
	t, err := e.target(ctx, ref)
	if err != nil {
		return t, nil, err
	}
	live, err := t.Get(ctx)
	return t, live, err
}

func (t target) history() *history { return t.engine.run.of(t.Ref) }

func (t target) document(root tree.Object) ownership.Document {
	return ownership.Document{Root: root, Schema: t.kind.Schema}
}

// fit is for a manifest that the cluster has accepted before. Whether it still
// would is for the next write to find out.
func (t target) fit(manifest tree.Object) tree.Object {
	fitted, _ := t.kind.Fit(manifest)
	return fitted
}

// volatile changes with every write, by anyone, and would make every refresh a change.
var volatile = tree.Paths{tree.At("metadata", "resourceVersion"), tree.At("metadata", "generation")}

var status = tree.At("status")

// shape returns a live object as state holds it, before its sensitive parts are split off.
func (t target) shape(live tree.Object, s Settings) tree.Object {
	omitted := slices.Concat(volatile, t.kind.Rules.Bulk)
	if s.Wait == nil {
		omitted = append(omitted, status)
	}
	return morph.Shape(live, t.kind.Schema, omitted)
}
