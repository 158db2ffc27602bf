package chart

import (
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/place"
	"terraform-provider-kubernetes/internal/tree"
)

// repeatRecord renders the chart with the generated values of Helm's record, and says whether that gives its objects.
func (j *job) repeatRecord() error {
	if err := j.generate(j.previous.Objects); err != nil {
		return err
	}
	recorded := j.withRotatedKeys(j.previous.Objects)
	if j.next.Stands = j.repeats(recorded); j.next.Stands {
		return nil
	}
	// When Helm installed the release, the chart's lookups found none of its objects.
	sawNone := j.next.Revision == 1 && len(j.lookups.answers) > 0
	for _, then := range []struct{ hidesOwn, isHelm3 bool }{{true, false}, {false, true}, {true, true}} {
		if then.hidesOwn && !sawNone {
			continue
		}
		first := *j.next
		j.lookups.hidesOwn, j.reader = then.hidesOwn, reader{trims: then.isHelm3}
		if j.next.Stands = j.generate(recorded) == nil && j.repeats(recorded); j.next.Stands {
			break
		}
		*j.next = first
	}
	return nil
}

// repeats reports whether the next render has just the recorded objects, in any order.
func (j *job) repeats(recorded []Object) bool {
	left := map[kinds.Identity][]tree.Object{}
	for _, o := range recorded {
		left[j.identity(o)] = append(left[j.identity(o)], inNamespace(j.release.Namespace, o.Manifest))
	}
	for _, o := range j.next.Objects {
		id, manifest := j.identity(o), inNamespace(j.release.Namespace, o.Manifest)
		at := slices.IndexFunc(left[id], func(other tree.Object) bool { return tree.Equal(other, manifest) })
		if at < 0 {
			return false
		}
		left[id] = slices.Delete(left[id], at, at+1)
	}
	return len(j.next.Objects) == len(recorded) && len(j.next.Losses) == 0
}

// withRotatedKeys gives the recorded Secrets the keys that the chart has looked up and kept. They may have been
// changed by hand since Helm's record was written.
func (j *job) withRotatedKeys(recorded []Object) []Object {
	recorded = slices.Clone(recorded)
	for _, o := range j.next.Objects {
		id := j.identity(o)
		found := j.lookups.answers[kinds.Ref{APIVersion: "v1", Kind: id.Kind, Namespace: id.Namespace, Name: id.Name}]
		if id.GroupKind != place.Secret || len(found) != 1 {
			continue
		}
		at := slices.IndexFunc(recorded, func(old Object) bool { return j.identity(old) == id })
		for _, path := range o.Generated {
			if at >= 0 && path.Get(recorded[at].Manifest) != nil && place.Stored(o.Manifest, path) == place.Stored(found[0], path) {
				recorded[at].Manifest = tree.Edited(recorded[at].Manifest, []tree.Edit{{Path: path, Value: path.Get(o.Manifest)}})
			}
		}
	}
	return recorded
}
