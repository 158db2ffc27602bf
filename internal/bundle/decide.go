package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"terraform-provider-kubernetes/internal/action"
	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/preview"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/step"
)

// A decider plans the step of each member of a change.
type decider struct {
	change *change
	// lenient means that this plan may be the one that begins a destroy. An error about an object whose
	// manifest is unchanged is then only a warning.
	lenient bool
	// unserved has, by kind, the error of looking it up, so that a hundred objects of a new kind cost one lookup.
	unserved sync.Map
	// resolved has the member of each object, by its name as the server sees it.
	resolved sync.Map
}

// decide gives each member its step, and reports all faults together. It makes no request if nothing changes.
func (c *change) decide(ctx context.Context, lenient bool) error {
	if err := cmp.Or(c.faults, c.checkNotEmptied()); err != nil {
		return err
	}
	c.warnOfConfiguration(ctx)
	d, steps := &decider{change: c, lenient: lenient}, c.engine.steps
	var due []*member
	// The run learns of all writes before any is checked, since one may cure the faults of others.
	for _, m := range c.declared {
		if c.isDue(m) {
			steps.Announce(m.Object, true)
			steps.Record(m.ref(), m.Object, action.Update)
			due = append(due, m)
			continue
		}
		d.resolved.Store(m.ref().Identity(), m)
		plan, _ := steps.Plan(ctx, m.Object, step.Circumstances{Quiet: true})
		m.step = plan.Step
	}
	pruning := d.decideLeaving(ctx)
	return errors.Join(forMembers(ctx, due, d.leniently(d.decideWrite)), pruning)
}

func (d *decider) leniently(decide func(context.Context, *member) error) func(context.Context, *member) error {
	return func(ctx context.Context, m *member) error {
		err := decide(ctx, m)
		if d.lenient && m.settled {
			return preview.NeverBlocking(ctx, err)
		}
		return err
	}
}

func (d *decider) decideWrite(ctx context.Context, m *member) error {
	if err := cluster.CheckSize(m.item.manifest); err != nil {
		return err
	}
	plan, err := d.change.engine.steps.Plan(ctx, m.Object, step.Circumstances{Unserved: d.lookUp(ctx, m.item.ref)})
	if m.step = plan.Step; plan.Change != nil {
		if other, isTwice := d.resolved.LoadOrStore(plan.Target.Ref.Identity(), m); isTwice {
			first, _ := other.(*member)
			return declaredTwice(m.item, first.item)
		}
	}
	plan.Warn(ctx, m.ref())
	return err
}

func (d *decider) lookUp(ctx context.Context, ref kinds.Ref) error {
	lookUp, _ := d.unserved.LoadOrStore(ref.GroupVersionKind(), sync.OnceValue(func() error {
		_, err := d.change.engine.steps.Cluster.Resolve(ctx, ref)
		return err
	}))
	return lookUp.(func() error)() //nolint:forcetypeassert // Nothing else is stored.
}

// decideLeaving goes in the order of the deletions, so that a container knows what leaves before it.
func (d *decider) decideLeaving(ctx context.Context) error {
	var faults []error
	for _, phase := range slices.Backward(inPhases(d.change.leaving)) {
		faults = append(faults, forMembers(ctx, phase, d.leniently(d.decideRemoval)))
	}
	return errors.Join(faults...)
}

func (d *decider) decideRemoval(ctx context.Context, m *member) error {
	if m.step = m.Leaving(); d.change.config.Unknown.Settings {
		return nil
	}
	if contents := kinds.For(m.Held.Ref.GroupKind()).Contents; m.step.Action == action.Delete && contents != nil {
		if inside := d.declaredIn(contents(m.Held.Manifest)); inside.Count > 0 {
			return fmt.Errorf("it leaves the bundle, but deleting it would delete objects that the bundle still declares: %s. "+
				`Take those out too, or keep it with an override that sets deletion_policy = "keep"`, inside)
		}
	}
	plan, err := d.change.engine.steps.Plan(ctx, m.Object, step.Circumstances{})
	m.step = plan.Step
	return err
}

// declaredIn names the declared objects in a Namespace, or of a CRD.
func (d *decider) declaredIn(container kinds.Contents) *report.Names {
	names := &report.Names{}
	for _, m := range d.change.declared {
		ref := m.ref()
		if container.Namespace != "" && ref.Namespace == container.Namespace || container.Namespace == "" && ref.GroupKind() == container.Kind.GroupKind() {
			names.Add(ref.String())
		}
	}
	return names
}
