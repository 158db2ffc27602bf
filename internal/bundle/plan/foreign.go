package plan

import (
	"context"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// Several charts may bring the same CRD in their crds/ folders. As with Helm, the first to install it has it. For
// the others it is foreign: it keeps its key, since Terraform's two plans may differ on who is first, but it is
// never written, read for drift or deleted.

// leaveForeign gives the step Leave to each such object.
func (p *planning) leaveForeign(ctx context.Context) {
	config := p.set.Config
	candidates := batch.Where(p.set.Declared, func(o *change.Object) bool {
		return o.Item.InCRDs && o.Held == nil && config.ArgumentsOf(o.Ref).Ownership != intent.Adopt
	})
	_ = change.ForEach(ctx, candidates, func(ctx context.Context, o *change.Object) error {
		_, live, err := p.steps.Cluster.Find(ctx, o.Ref)
		if !p.mayInstall(o, live) {
			*p.verdicts[o] = verdict{Step: step.Step{Action: policy.Leave}, found: live}
		}
		return err // The plan of its create reports that.
	})
	var news report.Names
	for _, o := range p.planned(candidates, policy.Leave) {
		if !o.Settled || !p.set.WasForeign(o) {
			news.Add(o.Ref.Name)
		}
	}
	if news.Count > 0 && p.occasion != policy.SecondPlan {
		report.Warn(ctx, report.Warning{
			Summary: "The bundle " + config.Name + " leaves CRDs alone",
			Detail: "Someone else installs these CRDs of the chart, so the bundle does not write them, whatever the plan shows: " +
				news.String() + `. To have it upgrade them, set ownership = "adopt" in an override. To leave them out, set skip = true.`,
		})
	}
}

func (p *planning) mayInstall(o *change.Object, live tree.Object) bool {
	switch {
	case live == nil:
		bundle := [2]string{p.set.Config.Namespace, p.set.Config.Name}
		first, _ := p.planner.installers.LoadOrStore(o.Ref.Identity(), bundle)
		return first == bundle
	case ownership.StampOf(live) == "":
		// Helm does not mark these CRDs.
		return p.set.TakesOver()
	}
	return o.Inheriting(p.inherits).RightsTo(live).Resume
}
