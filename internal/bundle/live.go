package bundle

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// The attribute live has, by key, the fields that object_fields selects of each lasting object.

func (m *member) selects() bool { return m.selection != nil && m.item != nil && m.item.hook == nil }

func (m *member) liveOf(kind morph.Kind, live tree.Object) tree.Object {
	return m.selection.Of(kind.Content(live, m.selection.Reaches(kinds.Status)))
}

// hasNewSelection reports whether state lacks the member's entry as it is selected now.
func (c *change) hasNewSelection(m *member) bool {
	return m.selects() && (c.prior.Live[m.stored.key] == nil || !m.selection.Equal(c.prior.overridesOf(m.item.ref).ObjectFields))
}

// checkSelections refuses to select what a plan may not show.
func (c *change) checkSelections(ctx context.Context) error {
	return forMembers(ctx, where(c.declared, (*member).selects), func(_ context.Context, m *member) error {
		for _, path := range m.selection {
			if m.masker.Covers(m.item.manifest, path) {
				return fmt.Errorf("object_fields selects %s, which is masked, and would be printed as a part of live. "+
					"Select a narrower path, or read the value with a data source", path)
			}
		}
		return nil
	})
}

func (c *change) plannedLive() any {
	selects := func(o Override) bool { return o.Arguments.ObjectFields != nil }
	if c.config.Unknown.Live || c.contents.partial && slices.ContainsFunc(c.config.Overrides, selects) {
		return tree.Unknown{}
	}
	entries := tree.Object{}
	for _, m := range where(c.declared, (*member).selects) {
		if entries[m.key()] = (tree.Unknown{}); c.keepsLive(m) {
			entries[m.key()] = c.prior.Live[m.stored.key]
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return entries
}

// keepsLive reports whether a member's entry stays as state has it. That rests on state and
// configuration alone, so both of Terraform's plans agree. A change of only a label, which every
// release of a chart makes, then replaces nothing that depends on the entry.
func (c *change) keepsLive(m *member) bool {
	switch {
	case c.isCreate || m.Held == nil || tree.IsUnknown(c.uidAfter(m)) || c.hasNewSelection(m):
		return false
	case m.step.Action == policy.None:
		return true
	case m.stored.record.unfinished(m.Settings.Policy) != "" || m.Settings.Wait != nil && m.WaitIsDue():
		return false
	case m.stored.record.Drifted && m.reaches(decodeEntry(m.stored.entry), m.shown(m.Held.Manifest, m.stored.record.Revisions, nil)):
		return false
	}
	return !m.reaches(m.Held.Manifest, m.item.manifest)
}

// reaches reports whether two manifests differ outside their metadata, or at a selected path.
func (m *member) reaches(before, after tree.Object) bool {
	outside := func(manifest tree.Object) tree.Object {
		rest := maps.Clone(manifest)
		rest["metadata"] = m.selection.Of(manifest)["metadata"]
		return rest
	}
	return !tree.Equal(outside(before), outside(after))
}

// liveAfter returns a member's entry once its step is taken. What the plan has called known stays so,
// and the next refresh brings in what has changed meanwhile.
func (c *change) liveAfter(m *member) any {
	if planned := c.config.Live[m.key()]; planned != nil && !tree.IsUnknown(planned) {
		return planned
	}
	if m.done == nil || m.done.Live == nil || m.done.Effect != step.Written {
		return m.selection.Of(m.ref().Stub())
	}
	return m.liveOf(m.done.Change.Kind, m.done.Live)
}
