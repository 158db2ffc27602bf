package bundle

import (
	"slices"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/tree"
)

// An operation is what an apply is to the hooks of its bundle. State holds its name.
type operation string

// A repair only undoes drift or takes new arguments, and runs no hook.
const (
	repair  operation = ""
	install operation = "install"
	upgrade operation = "upgrade"
)

// events returns those before the objects are written, and after they are ready and the others pruned.
func (o operation) events() (pre, post hook.Event) {
	if o == install {
		return hook.PreInstall, hook.PostInstall
	}
	return hook.PreUpgrade, hook.PostUpgrade
}

func (o operation) runs(h *hook.Hook) bool {
	pre, post := o.events()
	return o != repair && h.RunsAt(pre, hook.Sync, post)
}

// A history is all that the operation depends on.
type history struct {
	// unfinished is the operation that an earlier apply has begun, or that a refresh has found to be needed again.
	unfinished operation
	// isInstalled means that the bundle is in state, or has found its software in the cluster.
	isInstalled bool
	// changes means that the manifests have changed, or that an object is created or created again.
	changes bool
}

func (h history) operation() operation {
	switch {
	case h.unfinished != repair:
		return h.unfinished
	case !h.isInstalled:
		return install
	case h.changes:
		return upgrade
	}
	return repair
}

// history needs the steps of the lasting members.
func (c *change) history() history {
	isMade := func(m *member) bool { return m.step.Action == policy.Create || m.step.Action == policy.Replace }
	if c.prior != nil {
		return history{unfinished: c.prior.Memory.Unfinished, isInstalled: true, changes: c.isUpgrade || slices.ContainsFunc(c.declared, isMade)}
	}
	h := history{changes: slices.ContainsFunc(c.declared, func(m *member) bool { return isMade(m) || m.plan.Differs })}
	for _, m := range where(c.declared, func(m *member) bool { return m.plan.Found != nil }) {
		if said, exists := replacementOf(m.plan.Found); exists {
			return history{unfinished: said.operation, isInstalled: true}
		}
		h.isInstalled = h.isInstalled || !h.changes || c.showsInstall(m, m.plan.Found)
	}
	return h
}

// showsInstall reports whether a live object that a create finds means that its software is installed. An
// adopted account may be the cluster's own.
func (c *change) showsInstall(m *member, live tree.Object) bool {
	return !m.outlivesUninstall() && (c.isOwn(live) || m.phase() == kinds.Workloads)
}

func (m *member) outlivesUninstall() bool {
	return m.Settings.Keeps() || m.phase() == kinds.Definitions
}
