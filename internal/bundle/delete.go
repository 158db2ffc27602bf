package bundle

import (
	"context"
	"fmt"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/note"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/report"
)

// PlanDelete makes the checks of a destroy, and returns the private state for it.
func (e *Engine) PlanDelete(ctx context.Context, prior *Resource) (Memory, error) {
	begin(ctx, prior)
	// An apply plans a delete only for an instance that create_before_destroy has deposed.
	prior.Memory.Succeeded = prior.Memory.Succeeded || e.steps.Run.Applying.Load()
	d := decider{change: e.newDestroy(ctx, prior), occasion: occasion{isDestroy: true}}
	return prior.Memory, d.decideLeaving(ctx)
}

// Delete destroys a bundle. As part of a replacement it deletes nothing, and
// leaves the inventory to the create that follows.
func (e *Engine) Delete(ctx context.Context, prior *Resource) error {
	begin(ctx, prior)
	note.Replaced.About(string(prior.Memory.Stamp)).Remove()
	if prior.Memory.Successor != nil {
		e.instances.handOver(prior)
		return nil
	}
	ctx, cancel := apply.WithTimeout(ctx, prior.Timeouts.Delete)
	defer cancel()
	c := e.newDestroy(report.Muted(ctx), prior)
	for _, m := range c.leaving {
		m.step = m.Leaving()
	}
	return c.prune(ctx, c.newTally())
}

// newDestroy returns the change in which an instance lets go of its objects. If it has a successor that
// is a pruning, and the successor's rules hold.
func (e *Engine) newDestroy(ctx context.Context, prior *Resource) *change {
	if next := e.instances.successorOf(prior); next != nil {
		c := e.newChange(prior, next)
		c.declared = nil
		for _, m := range c.leaving {
			// What the successor has stamped is its own.
			m.Owns = c.bearsStamp
		}
		return c
	}
	emptied := *prior
	emptied.Manifests = nil
	c := e.newChange(prior, &emptied)
	var spared report.Names
	for _, m := range c.leaving {
		m.Pruned = false
		c.configure(m, m.Held.Ref, m.Held.Manifest)
		if rules := kinds.For(m.Held.Ref.GroupKind()); prior.Memory.Succeeded && !m.Settings.Keeps() && (rules.Sensitive != nil || rules.HoldsData(m.Held.Manifest)) {
			m.Settings.Deletion = removal.Keep
			spared.Add(m.Held.Ref.String())
		}
	}
	if spared.Count > 0 {
		report.Warn(ctx, report.Warning{
			Summary: "The old instance of the bundle " + prior.Name + " leaves what may hold data",
			Detail: fmt.Sprintf("A later instance has taken its place, and this run cannot tell whether that one's arguments keep these: %s. "+
				"They stay in the cluster. Delete them with kubectl once you no longer need them.", &spared),
		})
	}
	return c
}
