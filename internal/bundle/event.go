package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/report"
)

// An event runs its hooks one at a time.
type event struct {
	change *change
	name   hook.Event
	// store notes what a hook has left in the cluster.
	store func(*member, record)
}

func (e event) run(ctx context.Context, hooks []*member) error {
	if len(hooks) == 0 {
		return nil
	}
	for i, m := range hooks {
		report.Progress(ctx, fmt.Sprintf("Bundle %s: running the %s hook %s", e.change.config.Name, e.name, m.item.ref))
		if err := m.within(ctx, func(ctx context.Context) error { return e.explained(e.runOne(ctx, m)) }); err != nil {
			if ctx.Err() != nil {
				// The next run deletes what is left.
				return err
			}
			return errors.Join(err, e.deleteBy(ctx, hook.Failed, hooks[i:i+1]), e.deleteBy(ctx, hook.Succeeded, hooks[:i]))
		}
	}
	return errors.Join(forMembers(ctx, e.change.overwrittenBy(hooks), e.restore), e.deleteBy(ctx, hook.Succeeded, hooks))
}

func (e event) explained(err error) error {
	if err == nil {
		return nil
	}
	var outlook string
	switch e.name {
	case hook.PreInstall, hook.PreUpgrade:
		outlook = "The bundle's objects were not written. The next apply runs all hooks of this event again first."
	case hook.PreDelete:
		outlook = `Nothing was deleted. The next destroy runs it again. To do without it, apply hooks = "skip" first.`
	case hook.PostDelete:
		outlook = `The next destroy runs it again. To do without it, remove the bundle from state.`
	default:
		outlook = "The next apply runs the hooks again, from the first."
	}
	return &report.Noted{Err: err, Note: fmt.Sprintf("\n\nThis is a %s hook. %s", e.name, outlook)}
}

func (e event) runOne(ctx context.Context, m *member) error {
	c := e.change
	o := c.runOf(m)
	ref := kinds.RefOf(o.Declared.Manifest).Scoped(m.item.ref.Namespace != "")
	if m.left.ID != "" && m.left.ref().Identity() != ref.Identity() {
		// That is of the last run, under another generated name.
		if err := e.delete(ctx, m); err != nil {
			return err
		}
	}
	// A Job or a Pod runs only when it is created, whatever its policy.
	rerun := c.isDisposable(m) && (m.item.hook.IsDeletedBy(hook.BeforeCreation) || wait.RunsToAnEnd(ref))
	done, err := c.engine.steps.Execute(ctx, o, step.Step{Action: policy.Replace, Rerun: rerun})
	if done.Effect != step.NoEffect {
		m.left = record{ID: done.Ref.ImportID(), UID: kinds.UID(done.Live), Record: step.Record{Cluster: done.Record.Cluster}}
		e.store(m, m.left)
	}
	if err != nil {
		return err
	}
	bounded, cancel := limited(ctx, m.limits.Create)
	defer cancel()
	return done.Settle(bounded)
}

// overwrittenBy returns the lasting members that some hooks write over, and whose own turn is not yet to come.
func (c *change) overwrittenBy(hooks []*member) []*member {
	return where(c.declared, func(twin *member) bool {
		return slices.ContainsFunc(hooks, func(m *member) bool { return m.item.ref.Identity() == twin.item.ref.Identity() }) &&
			(!twin.step.Action.Writes() || twin.done != nil)
	})
}

func (e event) restore(ctx context.Context, twin *member) error {
	o := step.Object{Declared: twin.Declared, Settings: twin.Settings, IsHook: true, Owns: e.change.isOwn}
	_, err := e.change.engine.steps.Execute(ctx, o, step.Step{Action: policy.Update})
	return err
}

// deleteBy deletes the hooks that have a policy, the last one first.
func (e event) deleteBy(ctx context.Context, when hook.Policy, hooks []*member) error {
	for _, m := range slices.Backward(hooks) {
		if m.item.hook.IsDeletedBy(when) && m.left.ID != "" {
			if err := m.within(ctx, func(ctx context.Context) error { return e.delete(ctx, m) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e event) delete(ctx context.Context, m *member) error {
	if m.left.Gone || !e.change.isDisposable(m) {
		return nil
	}
	o := e.change.runOf(m)
	o.Declared, o.Held, o.Pruned = nil, e.change.heldOf(m.left, m.item.manifest), true
	o.Held.Settings = o.Settings
	done, err := e.change.engine.steps.Execute(ctx, o, step.Step{Action: policy.Delete})
	if err = cmp.Or(err, done.Settle(ctx)); err == nil {
		m.left.Gone = true
		e.store(m, m.left)
	}
	return err
}
