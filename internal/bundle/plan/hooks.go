package plan

import (
	"context"
	"errors"
	"slices"
	"sync"

	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/render/hook"
)

// A history is all that the purpose of an apply depends on.
type history struct {
	// unfinished is the one that an earlier apply has begun, or that a refresh has found to be needed again.
	unfinished operation.Purpose
	// isInstalled means that the bundle is in state, or has found its software in the cluster.
	isInstalled bool
	// changes means that the manifests have changed, or that an object is created or created again.
	changes bool
}

func (h history) purpose() operation.Purpose {
	switch {
	case h.unfinished != operation.Repair:
		return h.unfinished
	case !h.isInstalled:
		return operation.Install
	case h.changes:
		return operation.Upgrade
	}
	return operation.Repair
}

// purpose needs the steps of the lasting objects.
func (p *planning) purpose() operation.Purpose {
	set, makes := p.set, len(p.planned(p.set.Declared, policy.Create, policy.Replace)) > 0
	switch {
	case set.Prior != nil:
		return history{unfinished: set.Prior.Owed(), isInstalled: true, changes: set.IsUpgrade || makes}.purpose()
	case p.predecessor.IsReplaced:
		return p.predecessor.Purpose
	}
	h := history{unfinished: p.predecessor.Purpose, changes: makes || slices.ContainsFunc(set.Declared, func(o *change.Object) bool { return p.verdicts[o].differs })}
	h.isInstalled = slices.ContainsFunc(p.planned(set.Declared, writes...), func(o *change.Object) bool {
		found := p.verdicts[o].found
		return found != nil && !h.changes || set.ShowsInstall(o, found)
	})
	return h.purpose()
}

// eventsOf returns those before the objects are written, and after they are ready and the others pruned.
func eventsOf(purpose operation.Purpose) (pre, post hook.Event) {
	if purpose == operation.Install {
		return hook.PreInstall, hook.PostInstall
	}
	return hook.PreUpgrade, hook.PostUpgrade
}

func runs(purpose operation.Purpose, h *hook.Hook) bool {
	pre, post := eventsOf(purpose)
	return purpose != operation.Repair && h.RunsAt(pre, hook.Sync, post)
}

// planHooks gives a step to each hook that will run, and tries its manifest out.
func (p *planning) planHooks(ctx context.Context, purpose operation.Purpose) error {
	// Without a cluster or its own name, a new bundle cannot tell whether it is installed already.
	_, unreachable := p.steps.Cluster()
	isOpen := p.set.Prior == nil && (errors.Is(unreachable, target.ErrClusterUnknown) || p.set.Config.Unknown.Settings)
	for _, o := range p.set.Hooks {
		if runs(purpose, o.Item.Hook) || isOpen && runs(operation.Upgrade, o.Item.Hook) {
			p.verdicts[o].Step = o.RunStep()
			p.steps.Announce(o.Run(), true)
			p.steps.Record(o.Ref, o.Run(), policy.Create)
		}
	}
	// A hook may have no namesake by which another cluster would be noticed, so the lasting objects tell.
	checkCluster := sync.OnceValue(func() error {
		for _, lasting := range p.set.Lasting() {
			if err := p.steps.CheckCluster(ctx, lasting.Object); err != nil {
				return err
			}
		}
		return nil
	})
	return p.each(ctx, p.planned(p.set.Hooks, writes...), func(ctx context.Context, o *change.Object) error {
		if err := checkCluster(); err != nil {
			return err
		}
		once, c := o.Run(), p.circumstances(ctx, o)
		c.Predecessor = new(kinds.RefOf(once.Declared.Manifest))
		_, err := p.steps.Plan(ctx, once, c)
		return err
	})
}
