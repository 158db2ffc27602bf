package bundle

import (
	"context"
	"slices"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
)

// An object that has left a bundle and was kept must outlive the bundle's Namespace or CRD too. State
// remembers it, and so does that container: an instance that starts without state learns it from there.

// contains reports whether the member is the Namespace or the CRD of an object.
func (m *member) contains(ref kinds.Ref) bool {
	contents := kinds.For(m.ref().GroupKind()).Contents
	return contents != nil && contents(m.manifests()[0]).Hold(ref.Identity())
}

// recallKept tells the run of the objects that earlier applies have kept inside a container that now leaves.
func (c *change) recallKept(ctx context.Context) error {
	if c.prior == nil {
		return nil
	}
	return forEach(c.prior.Memory.Kept, func(id string) error {
		ref, _ := kinds.ParseImportID(id)
		if c.twinOf(ref) != nil || !slices.ContainsFunc(c.leaving, func(m *member) bool { return m.contains(ref) }) {
			return nil
		}
		_, live, err := c.engine.steps.Cluster.Find(report.Muted(ctx), ref)
		if live != nil {
			c.engine.steps.Run.Record(ref, run.Step{Action: policy.Leave})
		}
		return target.UnlessUnknown(err)
	})
}

// noteKept records those of some pruned members that have stayed inside a container of the bundle.
func (c *change) noteKept(ctx context.Context, pruned []*member, state *tally) {
	steps := c.engine.steps
	state.noteKept(c.markKept(ctx, where(pruned, func(m *member) bool { return steps.Run.Steps(m.Held.Ref.Identity()).Kept() }))...)
}

// markKeptBeforeHandover is for the kept objects that a replacement drops. Between its delete and its
// create no state lists them, and the apply may be killed there.
func (e *Engine) markKeptBeforeHandover(ctx context.Context, prior *Resource) {
	c := e.newChange(prior, prior)
	c.markKept(ctx, where(slices.Concat(c.declared, c.leaving), func(m *member) bool {
		_, isStillDeclared := prior.Memory.Successor.UIDs[m.key()]
		return !isStillDeclared && m.Held != nil && m.Leaving().Action == policy.Leave
	}))
}

// markKept writes some members into their containers, and returns the import IDs of those that have one.
func (c *change) markKept(ctx context.Context, kept []*member) (marked []string) {
	steps := c.engine.steps
	for container, ids := range c.byContainer(where(kept, func(m *member) bool { return !steps.IsElsewhere(ctx, m.Held.Record) })) {
		steps.MarkKept(ctx, container, c.isOwn, ids)
		marked = append(marked, ids...)
	}
	return marked
}

// byContainer returns the import IDs of some members by the Namespaces and CRDs of the bundle that hold them.
func (c *change) byContainer(members []*member) map[kinds.Ref][]string {
	containers := where(slices.Concat(c.declared, c.leaving), func(m *member) bool { return m.phase() == kinds.Definitions })
	ids := map[kinds.Ref][]string{}
	for _, m := range members {
		ref := m.Held.Ref
		for _, container := range where(containers, func(other *member) bool { return other.contains(ref) }) {
			ids[container.ref()] = append(ids[container.ref()], ref.ImportID())
		}
		if c.prior.Memory.Succeeded && ref.Namespace != "" {
			// A later instance may have taken the Namespace out of this one's inventory.
			namespace := kinds.Ref{APIVersion: "v1", Kind: kinds.Namespace.Kind, Name: ref.Namespace}
			ids[namespace] = append(ids[namespace], ref.ImportID())
		}
	}
	return ids
}
