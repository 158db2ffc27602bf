package change

import (
	"cmp"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/render/hook"
)

// An apply goes by waves, and within each by phases. Deletions go the other way round.

// InOrder compares two lasting objects as they are written.
func InOrder(a, b *Object) int {
	return cmp.Or(cmp.Compare(a.Wave, b.Wave), a.Phase.Compare(b.Phase), cmp.Compare(a.Key, b.Key))
}

// hookOrder is Helm's: by weight and then by name. Argo CD has the kind come between the two.
func hookOrder(a, b *Object) int {
	byName := cmp.Compare(hook.SortName(a.Manifest(), a.Ref.Name), hook.SortName(b.Manifest(), b.Ref.Name))
	byKind := kinds.CompareInstall(a.Ref.GroupKind(), b.Ref.GroupKind())
	if a.Item.Hook.Dialect == hook.Argo {
		byName, byKind = byKind, byName
	}
	return cmp.Or(cmp.Compare(a.Wave, b.Wave), cmp.Compare(a.Item.Hook.Dialect, b.Item.Hook.Dialect), byName, byKind, cmp.Compare(a.Key, b.Key))
}

func (b builder) order() {
	b.advanceContainers()
	waves := wavesOf(b.Contents)
	for _, o := range b.Declared {
		o.Settings.Wait, o.HoldsBack = waves.waitFor(b.Config, o.Item.Ref, o.Wave)
	}
	backwards := func(a, b *Object) int { return InOrder(b, a) }
	slices.SortFunc(b.Declared, InOrder)
	slices.SortFunc(b.Hooks, hookOrder)
	slices.SortFunc(b.Leaving, backwards)
	slices.SortFunc(b.FormerHooks, backwards)
}

// advanceContainers moves each Namespace and CRD to the first wave that has an object which needs it.
func (b builder) advanceContainers() {
	ofNamespace, ofKind := map[string]int{}, map[schema.GroupKind]int{}
	for _, o := range slices.Concat(b.Declared, b.Hooks) {
		if !o.IsHook || o.Item.Hook.RunsAt(hook.Sync) {
			lower(ofNamespace, o.Item.Ref.Namespace, o.Wave)
			lower(ofKind, o.Ref.GroupKind(), o.Wave)
		}
	}
	for _, o := range batch.Where(b.Declared, func(o *Object) bool { return o.Phase == kinds.Definitions }) {
		inside := kinds.For(o.Ref.GroupKind()).Contents(o.Manifest())
		first, isNeeded := ofKind[inside.Kind.GroupKind()]
		if inside.Namespace != "" {
			first, isNeeded = ofNamespace[inside.Namespace]
		}
		if isNeeded {
			o.Wave = min(o.Wave, first)
		}
	}
}

func lower[K comparable](waves map[K]int, key K, wave int) {
	if first, found := waves[key]; !found || wave < first {
		waves[key] = wave
	}
}

// waves knows the last wave of some contents, which nothing waits for.
type waves struct{ last int }

func wavesOf(c *contents.Contents) waves {
	last := math.MinInt
	for _, it := range c.Items {
		switch {
		case it.Hook == nil || it.Hook.RunsAt(hook.Sync):
			last = max(last, it.Wave)
		case it.Hook.Dialect == hook.Argo && it.Hook.RunsAt(hook.PostInstall):
			// Argo CD runs a PostSync hook once all is healthy.
			last = math.MaxInt
		}
	}
	return waves{last: last}
}

// waitFor returns what an object is waited for. Before the last wave that is to be ready, unless an override says otherwise.
func (w waves) waitFor(r *state.Resource, ref kinds.Ref, wave int) (_ *wait.Spec, isImplied bool) {
	given := r.ArgumentsOf(ref).Wait
	if wave >= w.last || r.OverridesOf(ref).Wait != nil || given != nil && given.Ready {
		return given, false
	}
	return &wait.Spec{Ready: true, Logs: cmp.Or(given, &wait.Spec{}).Logs}, true
}
