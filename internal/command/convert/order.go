package convert

import (
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

// assignOrder fills in depends_on so that one apply works: an object follows
// its namespace, its CRD and what else it needs, and hooks follow everything.
func assignOrder(resources []*resource, index map[kinds.Identity]*resource, catalog kinds.Catalog) {
	var hooks, others []*block
	for _, r := range resources {
		if r.rules.Phase == kinds.Interceptors {
			hooks = append(hooks, r.block)
			continue
		}
		others = append(others, r.block)
		for _, ref := range r.prerequisites(catalog) {
			if needed := index[ref.Identity()]; needed != nil && needed != r {
				r.dependsOn = append(r.dependsOn, needed.block)
			}
		}
	}
	if len(hooks) == 0 || len(others) == 0 {
		return
	}
	// The long list is written once, and the other hooks follow the one that has it.
	hooks[0].dependsOn = leaves(others, (*block).follows)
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

// follows returns what Terraform applies before the block.
func (b *block) follows() []*block {
	return slices.Concat(b.dependsOn, b.refersTo)
}

// reaches reports whether b is other, or follows it however indirectly.
func (b *block) reaches(other *block, visited map[*block]bool) bool {
	if b == other || visited[b] {
		return b == other
	}
	visited[b] = true
	return slices.ContainsFunc(b.follows(), func(next *block) bool { return next.reaches(other, visited) })
}

// leaves returns the blocks that no other follows. To follow them is to follow all.
func leaves(blocks []*block, follows func(*block) []*block) []*block {
	var followed []*block
	for _, b := range blocks {
		followed = append(followed, follows(b)...)
	}
	isFollowed := setOf(followed)
	return slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool { return isFollowed[b] })
}
