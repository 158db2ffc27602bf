package bundle

import (
	"cmp"
	"context"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// Several charts may bring the same CRD in their crds/ folders. As with Helm, the first to install it has it. For
// the others it is foreign: it keeps its key, since Terraform's two plans may differ on who is first, but it is
// never written, read for drift or deleted.

// leaveForeign gives the step Leave to each such member.
func (d *decider) leaveForeign(ctx context.Context) {
	c := d.change
	candidates := where(c.declared, func(m *member) bool {
		return m.item.inCRDs && m.Held == nil && c.config.Arguments.under(c.config.overridesOf(m.item.ref)).Ownership != intent.Adopt
	})
	_ = forMembers(ctx, candidates, func(ctx context.Context, m *member) error {
		_, live, err := c.engine.steps.Cluster.Find(ctx, m.item.ref)
		if m.step.Action = policy.Undecided; !c.mayInstall(m.item.ref, live) {
			m.step.Action = policy.Leave
		}
		return err // The plan of its create reports that.
	})
	var news report.Names
	for _, m := range where(candidates, (*member).isForeign) {
		if !m.settled || !c.wasForeign(m) {
			news.Add(m.item.ref.Name)
		}
	}
	if news.Count > 0 && !d.isSecond {
		report.Warn(ctx, report.Warning{
			Summary: "The bundle " + c.config.Name + " leaves CRDs alone",
			Detail: "Someone else installs these CRDs of the chart, so the bundle does not write them, whatever the plan shows: " +
				news.String() + `. To have it upgrade them, set ownership = "adopt" in an override. To leave them out, set skip = true.`,
		})
	}
}

func (c *change) mayInstall(ref kinds.Ref, live tree.Object) bool {
	switch stamp := ownership.StampOf(live); {
	case live == nil:
		bundle := [2]string{c.config.Namespace, c.config.Name}
		first, _ := c.engine.installers.LoadOrStore(ref.Identity(), bundle)
		return first == bundle
	case c.prior == nil:
		return c.isOwn(live)
	case stamp == "":
		// Helm does not mark these CRDs.
		return c.takesOver()
	default:
		// By name alone, two bundles of one name in different namespaces would take it from each other for ever.
		return stamp.Admits(c.stamp)
	}
}

// configureInCRDs gives a member of a crds/ folder its settings. As with Helm, it outlives the bundle.
func (c *change) configureInCRDs(m *member) {
	m.Settings.Deletion = cmp.Or(c.config.overridesOf(m.item.ref).Deletion, removal.Keep)
	if c.takesOver() {
		m.Settings.Policy.Ownership = intent.Adopt
	}
}

func (m *member) isForeign() bool { return m.item != nil && m.step.Action == policy.Leave }

func (c *change) wasForeign(m *member) bool {
	return c.prior != nil && c.prior.Memory.Inventory[m.key()].Foreign
}
