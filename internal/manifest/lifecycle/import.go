package lifecycle

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Import returns the state of an object that exists.
func (e *Engine) Import(ctx context.Context, ref kinds.Ref) (Resource, error) {
	t, live, err := e.steps.Cluster.Read(ctx, ref)
	switch {
	case err != nil:
		return Resource{}, err
	case live == nil:
		return Resource{}, errors.New("it does not exist. Check its name and namespace, and which cluster the provider is set to")
	}
	return imported(e.defaults(), t.Kind, live), nil
}

// Find returns the states that importing the selected objects would give. It
// skips those that a controller owns, which are not for people to manage.
func (e *Engine) Find(ctx context.Context, search cluster.Search) ([]Resource, error) {
	t, err := e.steps.Cluster.Resolve(ctx, kinds.Ref{APIVersion: search.APIVersion, Kind: search.Kind})
	if err != nil {
		return nil, err
	}
	report.About(ctx, "objects of kind "+search.Kind)
	// The server would count the skipped objects towards the limit.
	limit := search.Limit
	search.Limit = 0
	objects, err := t.Object.Client.List(ctx, t.Object.Kind, search.Query)
	if err != nil {
		return nil, err
	}
	var found []Resource
	for _, live := range slices.DeleteFunc(objects, ownership.BelongsToController) {
		if limit > 0 && int64(len(found)) == limit {
			break
		}
		found = append(found, imported(e.defaults(), t.Kind, live))
	}
	return found, nil
}

// Upgraded returns the outputs that an earlier release, or hashicorp/kubernetes, has stored, as this one holds them.
func (e *Engine) Upgraded(state Resource) forecast.Outputs {
	e.complete(&state)
	return state.Outputs.Upgraded(state.ObjectFields)
}

// imported returns the state of an object that others have written so far.
func imported(settings Settings, kind morph.Kind, live tree.Object) Resource {
	manifest, baseline := intent.Imported(kind, live)
	return unwritten(settings, kind, live, manifest, baseline)
}

// unwritten returns a state that no write of ours has led to.
func unwritten(settings Settings, kind morph.Kind, live, manifest tree.Object, baseline intent.Baseline) Resource {
	state := Resource{Settings: settings, Manifest: manifest, Memory: Memory{
		Format: memoryFormat, Stamp: ownership.StampOf(live), Applied: intent.Fingerprint(manifest),
		Record: step.Record{Baseline: baseline, NeverWritten: !intent.WrittenByTerraform(live, settings.Policy.Manager)},
	}}
	state.Memory.setSelection(settings.ObjectFields)
	state.Outputs = state.view(kind, intent.Refit(kind, manifest), nil).Of(live)
	return state
}

func (e *Engine) defaults() Settings {
	resource := Resource{Settings: Defaults}
	e.complete(&resource)
	return resource.Settings
}
