package bundle

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/payload/stream"
)

// The schemas of CRDs are most of an install file, and seldom change. So a bundle is first read with a
// placeholder for each large one, which matches whatever is live. That will do while the text is the one
// in state, and each such CRD has the generation at which it was last found to match. Unlike the
// resourceVersion, that survives a change of the status.

// errNeedsSchemas means that the whole text must be read after all.
var errNeedsSchemas = errors.New("a CRD has changed")

// skimmed returns a resource without the schemas of its large CRDs, unless a kustomization may patch those.
func skimmed(r *state.Resource) *state.Resource {
	light := *r
	if r.Kustomization == nil {
		light.Manifests = withoutSchemas(r.Manifests)
	}
	return &light
}

func withoutSchemas(manifests any) any {
	switch manifests := manifests.(type) {
	case string:
		return stream.WithoutSchemas(manifests, morph.Placeholder)
	case []any:
		light := make([]any, len(manifests))
		for i, element := range manifests {
			light[i] = withoutSchemas(element)
		}
		return light
	}
	return manifests
}

// lacksSchema reports whether an object is a CRD that skimming has cut short.
func lacksSchema(o *change.Object) bool {
	return kinds.For(o.Ref.GroupKind()).Bulk != nil && morph.Placeholders(o.Manifest()) != nil
}

// skim returns the change between a state and a configuration, both skimmed, or nil if that will not do or saves nothing.
func (e *Engine) skim(prior, config *state.Resource) *change.Set {
	if prior.HasChart() || !reflect.DeepEqual(prior.Config, config.Config) {
		return nil
	}
	was := skimmed(prior)
	if reflect.DeepEqual(was.Manifests, prior.Manifests) {
		return nil
	}
	is := was
	if config != prior {
		is = skimmed(config)
	}
	set := e.Releases.Pair(was, is, change.Situation{})
	isInDoubt := func(o *change.Object) bool {
		return lacksSchema(o) && (o.IsHook || o.Stored == nil || o.Stored.Generation == 0 || o.Due || !o.View.IsOutlined())
	}
	if set.Contents.Faults != nil || slices.ContainsFunc(set.All(), isInDoubt) {
		return nil
	}
	return set
}

// prepareUpdate skims if the update has nothing to do.
func (e *Engine) prepareUpdate(ctx context.Context, prior, config *state.Resource) (set *change.Set, isSkimmed bool, err error) {
	if set = e.skim(prior, config); set != nil && prior.Owed() == "" && !slices.ContainsFunc(set.Declared, func(o *change.Object) bool { return o.Due }) {
		return set, true, nil
	}
	set, err = e.Releases.Prepare(ctx, prior, config, false)
	return set, false, err
}
