package convert

import (
	"slices"

	"terraform-provider-kubernetes/internal/kinds"
)

// assignOrder fills in depends_on so that one apply works: an object follows
// its namespace, its CRD and what else it needs, and hooks follow everything.
func assignOrder(resources []*resource, index map[kinds.Identity]*resource, catalog kinds.Catalog) {
	var hooks, others []*resource
	for _, r := range resources {
		if r.rules.Phase == kinds.Interceptors {
			hooks = append(hooks, r)
			continue
		}
		others = append(others, r)
		for _, ref := range r.prerequisites(catalog) {
			if needed := index[ref.Identity()]; needed != nil && needed != r {
				r.dependsOn = append(r.dependsOn, needed)
			}
		}
	}
	if len(hooks) == 0 || len(others) == 0 {
		return
	}
	// The long list is written once, and the other hooks follow the one that has it.
	hooks[0].dependsOn = leaves(others, (*resource).follows)
	for _, hook := range hooks[1:] {
		hook.dependsOn = hooks[:1]
	}
}

// prerequisites names what must exist before the object, be it in the input or not.
func (r *resource) prerequisites(catalog kinds.Catalog) []kinds.Ref {
	refs := []kinds.Ref{{APIVersion: "v1", Kind: "Namespace", Name: r.ref.Namespace}}
	if crd := catalog[r.ref.GroupKind()]; crd != nil && r.rules.Phase != kinds.Definitions {
		refs = append(refs, kinds.RefOf(crd).Scoped(false))
	}
	if needed, needs := r.rules.Needs(r.Object); needs {
		refs = append(refs, needed.Scoped(catalog.Scope(needed.GroupKind()) != kinds.ClusterScoped))
	}
	return refs
}

// leaves returns the members that no other follows. To follow them is to follow all.
func leaves[T comparable](members []T, follows func(T) []T) []T {
	var followed []T
	for _, member := range members {
		followed = append(followed, follows(member)...)
	}
	isFollowed := setOf(followed)
	return slices.DeleteFunc(slices.Clone(members), func(member T) bool { return isFollowed[member] })
}
