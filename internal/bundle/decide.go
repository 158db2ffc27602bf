package bundle

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
)

var errVanished = errors.New("it was deleted after Terraform last read it, and the plan showed an update, so nothing was written. " +
	"Plan again, without -refresh=false, to create it anew")

// An occasion says which of Terraform's plans this is. Under -refresh=false that may not be known.
type occasion struct {
	// isFirst also means that this plan may be the one that begins a destroy. An error about an object
	// whose manifest is unchanged is then only a warning.
	isFirst, isSecond bool
	isDestroy         bool
}

// A decider plans the step of each member of a change.
type decider struct {
	change *change
	occasion
	// lookups go by kind, so that a hundred objects of a new kind cost one.
	lookups memo[schema.GroupVersionKind, target.Target]
	// resolved has the member of each object, by its name as the server sees it.
	resolved sync.Map
}

// decide gives each member its step, and reports all faults together. It makes no request if nothing changes.
func (c *change) decide(ctx context.Context, when occasion) error {
	if err := cmp.Or(c.faults, c.checkNotEmptied(), c.checkSelections(ctx)); err != nil {
		return err
	}
	c.warnOfConfiguration(ctx)
	d, steps := &decider{change: c, occasion: when}, c.engine.steps
	var due []*member
	var faults []error
	d.leaveForeign(ctx)
	// The run learns of all writes before any is checked, since one may cure the faults of others.
	for _, m := range where(c.declared, func(m *member) bool { return !m.isForeign() }) {
		if c.isDue(m) {
			steps.Announce(m.Object, true)
			steps.Record(m.ref(), m.Object, policy.Decide(policy.Facts{Declared: true, Exists: !m.IsNew(), Changed: true}))
			due = append(due, m)
		} else if err := d.decideQuietly(ctx, m); err != nil {
			faults = append(faults, m.within(ctx, func(context.Context) error { return err }))
		}
	}
	pruning := d.decideLeaving(ctx)
	faults = append(faults, forMembers(ctx, due, d.leniently(d.decideWrite)), pruning)
	c.warnOfHooksAsObjects(ctx, due)
	d.warnOfTakeover(ctx)
	return errors.Join(append(faults, d.decideHooks(ctx))...)
}

// decideHooks gives a step to each hook that will run, and tries its manifest out.
func (d *decider) decideHooks(ctx context.Context) error {
	c, steps := d.change, d.change.engine.steps
	c.operation = c.history().operation()
	// Without a cluster or its own name, a new bundle cannot tell whether it is installed already.
	_, unreachable := steps.Cluster()
	isOpen := c.prior == nil && (errors.Is(unreachable, target.ErrClusterUnknown) || c.config.Unknown.Settings)
	for _, m := range c.hooks {
		if m.step.Action = policy.None; c.operation.runs(m.item.hook) || isOpen && upgrade.runs(m.item.hook) {
			m.step.Action = policy.Replace
			steps.Announce(c.runOf(m), true)
			steps.Record(m.item.ref, c.runOf(m), policy.Create)
		}
	}
	running := where(c.hooks, func(m *member) bool { return m.step.Action.Writes() })
	return forMembers(ctx, running, d.leniently(func(ctx context.Context, m *member) error {
		// A hook may have no namesake by which another cluster would be noticed, so the lasting objects tell.
		for _, lasting := range slices.Concat(c.declared, c.leaving) {
			if err := steps.CheckCluster(ctx, lasting.Object); err != nil {
				return err
			}
		}
		o := c.runOf(m)
		_, err := steps.Plan(ctx, o, step.Circumstances{Unserved: d.lookUp(ctx, m.item.ref), Predecessor: new(kinds.RefOf(o.Declared.Manifest))})
		return err
	}))
}

func (d *decider) decideQuietly(ctx context.Context, m *member) error {
	d.resolved.Store(m.ref().Identity(), m)
	plan, err := d.change.engine.steps.Plan(ctx, m.Object, step.Circumstances{Quiet: true})
	m.plan, m.step.Step = plan, plan.Step
	return err
}

func (d *decider) leniently(decide func(context.Context, *member) error) func(context.Context, *member) error {
	return func(ctx context.Context, m *member) error {
		err := decide(ctx, m)
		if d.isFirst && m.settled && !errors.Is(err, step.ErrInDeletedContainer) {
			return preview.NeverBlocking(ctx, err)
		}
		return err
	}
}

func (d *decider) decideWrite(ctx context.Context, m *member) error {
	if err := cluster.CheckSize(m.item.manifest); err != nil {
		return err
	}
	c, unserved := d.change, d.lookUp(ctx, m.item.ref)
	o, after := c.clearWay(ctx, m)
	plan, err := c.engine.steps.Plan(ctx, o, step.Circumstances{Unserved: unserved, RerunsFailed: c.isCreate})
	isUndefined := cluster.Reason(unserved) == cluster.NoKind && !c.engine.steps.Run.Definition(m.item.ref).Pending && m.item.phase != kinds.OwnKinds
	m.plan, m.step = step.Plan{UID: plan.UID, Found: plan.Found, Differs: plan.Differs}, plannedStep{Step: plan.Step, IsUndefined: isUndefined, After: after}
	if errors.Is(unserved, target.ErrClusterUnknown) {
		// It may be a new cluster.
		m.plan.UID = ""
	}
	if rivals := c.rivalsOf(m, plan.Failure); rivals != "" {
		report.Warn(ctx, report.Warning{Summary: m.ref().String() + " may have to wait for a pruning", Detail: rivals})
	}
	if d.isSecond && plan.Action == policy.Create && !m.IsNew() && len(m.Prediction().AtRisk()) == 0 {
		return errVanished
	}
	if plan.Change != nil {
		if other, isTwice := d.resolved.LoadOrStore(plan.Target.Ref.Identity(), m); isTwice {
			first, _ := other.(*member)
			return declaredTwice(m.item, first.item)
		}
	}
	plan.Warn(ctx, m.ref())
	return cmp.Or(c.withRivals(m, err), d.compareWithLive(ctx, m, plan))
}

func (d *decider) lookUp(ctx context.Context, ref kinds.Ref) error {
	_, err := d.lookups.get(ref.GroupVersionKind(), func() (target.Target, error) { return d.change.engine.steps.Cluster.Resolve(ctx, ref) })
	return err
}

// decideLeaving goes in the order of the deletions, so that a container knows what leaves before it.
func (d *decider) decideLeaving(ctx context.Context) error {
	faults := []error{d.change.recallKept(ctx)}
	for _, phase := range inPhases(d.change.leaving) {
		faults = append(faults, forMembers(ctx, phase, d.leniently(d.decideRemoval)))
	}
	return errors.Join(faults...)
}

func (d *decider) decideRemoval(ctx context.Context, m *member) error {
	if m.step.Step = m.Leaving(); d.change.config.Unknown.Settings {
		return nil
	}
	plan, err := d.change.engine.steps.Plan(ctx, m.Object, step.Circumstances{Second: !d.isFirst && !d.isDestroy})
	m.step.Step = plan.Step
	return err
}
