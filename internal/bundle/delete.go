package bundle

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/report"
)

// PlanDelete makes the checks of a destroy, and returns the private state for it.
func (e *Engine) PlanDelete(ctx context.Context, prior *Resource) (Memory, error) {
	begin(ctx, prior)
	if prior.Memory.FromHelm {
		warnOfForgetting(ctx, prior)
		return prior.Memory, nil
	}
	// An apply plans a delete only for an instance that create_before_destroy has deposed.
	prior.Memory.Succeeded = prior.Memory.Succeeded || e.steps.Run.Applying.Load()
	c := e.newDestroy(ctx, prior)
	d := decider{change: c, occasion: occasion{isDestroy: true}}
	if err := d.decideLeaving(ctx); err != nil {
		return prior.Memory, err
	}
	err := c.decideDeleteHooks(ctx)
	memory := prior.Memory
	memory.Steps = stepsOf(c.hooks)
	return memory, err
}

// Delete destroys a bundle. As part of a replacement it deletes nothing, and
// leaves the inventory to the create that follows.
func (e *Engine) Delete(ctx context.Context, prior *Resource) error {
	begin(ctx, prior)
	note.Replaced.About(string(prior.Memory.Stamp)).Remove()
	if prior.Memory.Successor != nil {
		e.markKeptBeforeHandover(ctx, prior)
		e.instances.handOver(prior)
	}
	if prior.Memory.Successor != nil || prior.Memory.FromHelm {
		return nil
	}
	ctx, cancel := apply.WithTimeout(ctx, prior.Timeouts.Delete)
	defer cancel()
	c := e.newDestroy(report.Muted(ctx), prior)
	c.follow(prior.Memory.Steps)
	for _, m := range c.leaving {
		m.step.Step = m.Leaving()
	}
	if err := c.confirmDeleteHooks(ctx); err != nil {
		return err
	}
	return c.destroy(c.unblocking(ctx))
}

func (c *change) destroy(ctx context.Context) error {
	run := func(name hook.Event) error {
		return event{change: c, name: name, store: func(*member, record) {}}.run(ctx, c.hooksAt(name))
	}
	if err := cmp.Or(c.recallKept(ctx), run(hook.PreDelete)); err != nil {
		return err
	}
	// The hooks may need a Namespace, and what earlier ones have left.
	isLast := func(m *member) bool { return len(c.hooks) > 0 && m.Held.Ref.GroupKind() == kinds.Namespace }
	state := c.newTally()
	if err := c.prune(ctx, where(c.leaving, func(m *member) bool { return !isLast(m) }), state); err != nil {
		return err
	}
	if err := run(hook.PostDelete); err != nil {
		return err
	}
	return c.prune(ctx, slices.Concat(c.leftovers(slices.Concat(c.hooks, c.formerHooks)), where(c.leaving, isLast)), state)
}

// newDestroy returns the change in which an instance lets go of its objects. If it has a successor that
// is a pruning, and the successor's rules hold.
func (e *Engine) newDestroy(ctx context.Context, prior *Resource) *change {
	if next := e.instances.successorOf(prior); next != nil {
		c := e.newChange(prior, next)
		c.isReplaced, c.hooks = true, nil
		for _, m := range c.leaving {
			// What the successor has stamped is its own.
			m.Owns = c.bearsStamp
		}
		return c
	}
	c := e.newChange(prior, prior)
	c.isReplaced = prior.Memory.Succeeded
	c.leaving, c.declared = where(slices.Concat(c.declared, c.leaving), func(m *member) bool { return m.Held != nil }), nil
	for _, m := range c.leaving {
		m.item, m.Declared, m.Pruned, m.wave = nil, nil, false, m.stored.record.Wave
		c.configure(m, m.Held.Ref, m.Held.Manifest)
	}
	slices.SortFunc(c.leaving, inDeletionOrder)
	if c.isReplaced {
		c.spareData(ctx)
	}
	return c
}

// spareData keeps what may hold data, for an instance whose successor's rules are not known.
func (c *change) spareData(ctx context.Context) {
	var spared report.Names
	for _, m := range c.leaving {
		if rules := kinds.For(m.Held.Ref.GroupKind()); !m.Settings.Keeps() && (rules.Sensitive != nil || rules.HoldsData(m.Held.Manifest)) {
			m.Settings.Deletion = removal.Keep
			spared.Add(m.Held.Ref.String())
		}
	}
	if spared.Count > 0 {
		report.Warn(ctx, report.Warning{
			Summary: "The old instance of the bundle " + c.prior.Name + " leaves what may hold data",
			Detail: fmt.Sprintf("A later instance has taken its place, and this run cannot tell whether that one's arguments keep these: %s. "+
				"They stay in the cluster. Delete them with kubectl once you no longer need them.", &spared),
		})
	}
}
