package bundle

import (
	"context"
	"fmt"
	"slices"
	"time"

	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// compareWithLive makes the checks that a chart's object needs besides those of its step.
func (d *decider) compareWithLive(ctx context.Context, m *member, plan step.Plan) error {
	live := plan.Found
	if live == nil {
		live = plan.DryRun.Before
	}
	if d.change.takesOver() && m.Held != nil && live != nil {
		m.changes = preview.ChangedFields(plan.Change, live, plan.DryRun.After)
	}
	return d.checkGenerated(ctx, m, live)
}

// checkGenerated guards the values that a chart has generated in a live object. A create has no draws to
// replay, and so must not touch them.
func (d *decider) checkGenerated(ctx context.Context, m *member, live tree.Object) error {
	marks := m.item.marks
	changed := slices.DeleteFunc(slices.Clone(tree.Paths(marks.Generated)), func(path tree.Path) bool {
		// An annotation holds a checksum, or asks for a restart.
		return !chart.Changes(m.item.manifest, live, path) || tree.Paths(marks.Timed).Contain(path) ||
			slices.Contains(path, tree.Step(tree.Key("annotations")))
	})
	switch {
	case len(changed) == 0:
	case d.change.prior == nil && len(d.change.contents.render.Draws) > 0 && m.Settings.DataLoss != removal.Allow:
		return fmt.Errorf("the chart would generate new values for %s, since no state has those that the object holds. "+
			"Give them in the chart's values, restore the state, or import the release if Helm has it. "+
			"To have them replaced, set allow_data_loss = true", changed)
	case kinds.For(m.item.ref.GroupKind()).Sensitive != nil && !d.isSecond:
		report.Warn(ctx, report.Warning{
			Summary: "A generated value of " + m.ref().String() + " changes",
			Detail: fmt.Sprintf("The apply writes another value to %s. What still uses the old one, such as a database, may refuse it. "+
				"To keep a value, give it in the chart's values.", changed),
		})
	}
	return nil
}

// before returns the manifest with which the counters of a member's masks compare the new one. After a new render,
// all that depends on the time counts as changed, since it may change between Terraform's two plans.
func (m *member) before() tree.Object {
	if !m.isRenderedAnew || len(m.item.marks.Timed) == 0 {
		return m.Held.Manifest
	}
	manifest := tree.Copy(m.Held.Manifest)
	for _, path := range m.item.marks.Timed {
		for _, place := range tree.Find(path.Get(manifest), tree.IsScalar) {
			path.Child(place...).Set(manifest, "earlier")
		}
	}
	return manifest
}

func (c *contents) isRenderedAfter(old *contents) bool {
	return c.render != nil && old.render != nil && !c.render.At.Equal(old.render.At)
}

func (c *change) warnOfExpiry(ctx context.Context) {
	if render := c.contents.render; render != nil {
		for _, warning := range render.Expiring(time.Now()) {
			report.Warn(ctx, warning)
		}
	}
}
