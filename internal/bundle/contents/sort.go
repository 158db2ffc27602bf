package contents

import (
	"fmt"
	"maps"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/render/stages"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// unknownNamespace stands in while that argument is unknown, as a variable is at
// validation, so that an object that is declared twice is reported with the other faults.
const unknownNamespace = "(namespace)"

// sortAll places the objects that were found, and puts each where it belongs in the contents.
func (r *reading) sortAll() {
	catalog, namespace := kinds.Catalog{}, r.config.Namespace
	for _, found := range r.found {
		catalog.Add(found.Manifest)
	}
	if r.config.Unknown.Keys {
		namespace = unknownNamespace
	}
	for _, found := range r.found {
		found.place(catalog, namespace)
		if err := r.sort(found); err != nil && !r.config.Unknown.Selection {
			r.faults = append(r.faults, err)
		}
	}
}

var generateName = tree.At("metadata", "generateName")

// place gives an object its namespace, its key and its phase.
func (it *Item) place(catalog kinds.Catalog, namespace string) {
	it.Manifest = maps.Clone(it.Manifest)
	if metadata, isObject := it.Manifest["metadata"].(tree.Object); isObject {
		it.Manifest["metadata"] = maps.Clone(metadata)
	}
	it.Ref = catalog.Place(it.Manifest, namespace)
	if prefix, _ := generateName.Get(it.Manifest).(string); it.Ref.Name == "" {
		it.Ref.Name, it.IsGenerated = prefix, prefix != ""
	}
	it.Key, it.Phase = stages.KeyOf(it.Ref), catalog.Phase(it.Ref.GroupKind())
}

// sort decides whether a placed object is skipped, left out, a hook or a lasting object.
func (r *reading) sort(it *Item) error {
	c, mode, arguments := r.contents, r.contents.Hooks, r.config.OverridesOf(it.Ref)
	if IsSet(arguments.Skip) {
		c.Skipped = append(c.Skipped, it)
		return nil
	}
	var fault error
	it.Annotated, fault = it.annotations()
	switch h := it.Annotated; {
	case h != nil && mode == HooksRun && (fault != nil || len(h.Events) > 0):
		it.Hook, it.Key, it.Wave = h, r.freeKey(HookPrefix+it.Key), h.Weight
	case h.IsIdle() || h != nil && mode != HooksAsObjects:
		c.LeftOut = append(c.LeftOut, it)
		return nil
	default:
		if fault != nil {
			// Only running the hook depends on those annotations.
			c.Oddities = append(c.Oddities, it.faultOf(fault))
		}
		if fault = nil; !it.InChart {
			it.Wave, fault = hook.Wave(it.Manifest)
		}
	}
	if arguments.Wave != nil {
		it.Wave = *arguments.Wave
	}
	if fault != nil && (it.Hook != nil || arguments.Wave == nil) {
		return it.faultOf(&report.Noted{Err: fault, Note: "Correct it, or leave the object out with an override that sets skip = true."})
	}
	return r.admit(it)
}

// annotations returns the hook that an object's annotations make of it, or nil. Helm reads none in a crds/ folder.
func (it *Item) annotations() (*hook.Hook, error) {
	switch {
	case it.InCRDs:
		return nil, nil
	case it.InChart:
		return hook.InChart(it.Manifest), nil
	}
	return hook.Of(it.Manifest)
}

func (r *reading) admit(it *Item) error {
	addressed := it.Manifest
	if it.Hook != nil && it.IsGenerated {
		addressed = it.Ref.Stub()
	}
	if err := stages.Check(addressed); err != nil {
		return fmt.Errorf("in %s: %w", it.Origin, err)
	}
	if first := r.contents.Items[it.Key]; first != nil {
		return DeclaredTwice(it, first)
	}
	r.contents.Items[it.Key] = it
	return nil
}

// freeKey numbers the hooks that share a name, as those of different events may.
func (r *reading) freeKey(key string) string {
	free := key
	for n := 2; r.contents.Items[free] != nil; n++ {
		free = fmt.Sprintf("%s#%d", key, n)
	}
	return free
}

func (it *Item) faultOf(err error) *report.Fault {
	return &report.Fault{Subject: it.Ref.String(), Message: fmt.Sprintf("in %s: %v", it.Origin, err)}
}

// DeclaredTwice is the error for two items of one object.
func DeclaredTwice(second, first *Item) error {
	advice := "Remove one of the two"
	switch {
	case first.Annotated != nil || second.Annotated != nil:
		advice = `One is a hook, which may share its name if you set hooks = "run"`
	case first.InChart && second.InChart:
		advice = "The two differ. Change the chart's values, so that one has another name or is left out"
	}
	return &report.Fault{Subject: second.Ref.String(), Message: fmt.Sprintf("it is declared twice: in %s, and in %s. %s", first.Origin, second.Origin, advice)}
}
