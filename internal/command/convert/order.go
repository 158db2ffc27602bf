package convert

import (
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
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
	hooks[0].dependsOn = leaves(others)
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

// follows returns what Terraform applies before the resource.
func (r *resource) follows() []*resource {
	return slices.Concat(r.dependsOn, r.refersTo)
}

// reaches reports whether r is other, or follows it however indirectly.
func (r *resource) reaches(other *resource, visited map[*resource]bool) bool {
	if r == other || visited[r] {
		return r == other
	}
	visited[r] = true
	return slices.ContainsFunc(r.follows(), func(next *resource) bool { return next.reaches(other, visited) })
}

// leaves returns the resources that no other follows. To follow them is to follow all.
func leaves(resources []*resource) []*resource {
	var followed []*resource
	for _, r := range resources {
		followed = append(followed, r.follows()...)
	}
	isFollowed := setOf(followed)
	return slices.DeleteFunc(slices.Clone(resources), func(r *resource) bool { return isFollowed[r] })
}
