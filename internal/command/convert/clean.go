package convert

import (
	"fmt"
	"slices"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	metadata    = tree.Key("metadata")
	annotations = tree.Key("annotations")
)

// withoutIdleHooks leaves out the hooks that the first apply must not run, such as one that cleans up
// before a deletion. It returns a warning for each.
func withoutIdleHooks(all []*resource) (resources []*resource, warnings []string) {
	for _, r := range all {
		if h, _ := hook.Of(r.Object); h.IsIdle() {
			warnings = append(warnings, fmt.Sprintf("%s: %s is a hook that an install does not run, and is left out", r.position(), kinds.RefOf(r.Object)))
		} else {
			resources = append(resources, r)
		}
	}
	return resources, warnings
}

// dropServerSet removes what a cluster added to an object that was read from it.
func (r *resource) dropServerSet(catalog kinds.Catalog) {
	kinds.ServerSet.Delete(r.Object)
	if !tree.IsZero(kinds.Annotations.Get(r.Object)) {
		kinds.DropNotes(r.Object)
	}
	if !statusIsData(catalog[r.ref.GroupKind()], r.ref.GroupVersionKind().Version) {
		delete(r.Object, "status")
	}
}

// statusIsData reports whether a CRD shows that a version has no status
// subresource, which makes status a field like any other.
func statusIsData(crd tree.Object, version string) bool {
	versions, _ := tree.At("spec", "versions").Get(crd).([]any)
	return slices.ContainsFunc(versions, func(entry any) bool {
		return tree.Text(entry, "name") == version && tree.At("subresources", "status").Get(entry) == nil
	})
}

// asksToBeKept reports whether an annotation tells Helm or Argo CD not to delete the object.
// A manifest has no pruning apart from its destroy, so either of Argo CD's options counts.
func (r *resource) asksToBeKept() bool {
	return policy.AsksOf(r.Object) != policy.Asks{}
}

// warnings names what converts faithfully but may not do what its author expects.
func (r *resource) warnings() []string {
	var warnings []string
	warn := func(format string, args ...any) {
		warnings = append(warnings, fmt.Sprintf("%s: %s ", r.position(), r.ref)+fmt.Sprintf(format, args...))
	}
	if places := unnormalized(r.Object); len(places) > 0 {
		warn("has text at %s that Terraform would change to Unicode form NFC. "+
			"To keep it exact, the manifest is written as YAML with escapes, without its comments and key order", places)
	}
	if kinds.IsControlled(r.Object) {
		warn("belongs to a controller, which may change or delete it. Convert its owner instead")
	}
	if len(r.Respelled) > 0 && !kinds.BuiltIn(r.ref.GroupKind().Group) {
		warn("has values at %s that YAML reads with another spelling, as 1.10 becomes 1.1. Put those in quotes that are strings", r.Respelled)
	}
	if h, _ := hook.Of(r.Object); h != nil {
		warn("is a hook, and becomes a resource like any other. A kubernetes_bundle can run it as a hook")
	}
	return warnings
}
