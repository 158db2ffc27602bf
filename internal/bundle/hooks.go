package bundle

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/rand"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/tree"
)

// hookOrder is Helm's: by weight and then by name. Argo CD has the kind come between the two.
func hookOrder(a, b *member) int {
	byName, byKind := cmp.Compare(a.item.ref.Name, b.item.ref.Name), kinds.CompareInstall(a.item.ref.GroupKind(), b.item.ref.GroupKind())
	if a.item.hook.Dialect == hook.Argo {
		byName, byKind = byKind, byName
	}
	return cmp.Or(cmp.Compare(a.wave, b.wave), cmp.Compare(a.item.hook.Dialect, b.item.hook.Dialect), byName, byKind, cmp.Compare(a.key(), b.key()))
}

// hooksAt returns the hooks that the plan has decided to run at an event, in their order.
func (c *change) hooksAt(event hook.Event) []*member {
	if event == hook.PreDelete && c.skipsPreDelete {
		return nil
	}
	return where(c.hooks, func(m *member) bool { return m.step.Action.Writes() && m.item.hook.RunsAt(event) })
}

// twinOf returns the lasting member that has a hook's name, or nil.
func (c *change) twinOf(ref kinds.Ref) *member {
	members := slices.Concat(c.declared, c.leaving)
	if at := slices.IndexFunc(members, func(m *member) bool { return m.ref().Identity() == ref.Identity() }); at >= 0 {
		return members[at]
	}
	return nil
}

// isDisposable reports whether a hook's object may be deleted for the hook's sake. Any other is updated.
func (c *change) isDisposable(m *member) bool {
	ref := m.ref()
	isKept := m.Settings.Deletion == removal.Keep && !wait.RunsToAnEnd(ref)
	return !isKept && !kinds.For(ref.GroupKind()).HoldsData(m.manifests()[0]) && c.twinOf(ref) == nil
}

// runOf returns the write of one run of a hook, under the name that it has in that run.
func (c *change) runOf(m *member) step.Object {
	o := step.Object{Declared: new(*m.Declared), Settings: m.Settings, IsHook: true, Owns: c.ownsHook, Conceal: m.Conceal}
	o.Settings.HeedsKeep, o.Settings.Policy.ReplaceOnImmutable, o.Settings.Wait = false, new(c.isDisposable(m)), nil
	if c.isDisposable(m) {
		o.Settings.Deletion = removal.Background
	}
	if wait.RunsToAnEnd(m.item.ref) {
		o.Settings.Wait = &wait.Spec{Completed: true, Logs: cmp.Or(m.Settings.Wait, &wait.Spec{}).Logs}
	}
	if m.item.isGenerated {
		// This is how the server generates a name. It would not do so for an apply.
		const longestPrefix, suffix = 58, 5
		prefix := m.item.ref.Name
		o.Declared.Manifest = tree.Edited(m.item.manifest, []tree.Edit{{Path: kinds.NamePath, Value: prefix[:min(len(prefix), longestPrefix)] + rand.String(suffix)}})
	}
	return o
}

// ownsHook also takes what another tool, such as Helm, has left of a hook.
func (c *change) ownsHook(live tree.Object) bool {
	annotated, _ := hook.Of(live, true)
	return c.isOwn(live) || annotated != nil && ownership.StampOf(live) == ""
}

// heldOf returns what a hook may have left in the cluster. No refresh reads that, and a killed apply may
// have made it again, so only its stamp tells whose it is.
func (c *change) heldOf(left record, manifest tree.Object) *step.Held {
	return &step.Held{
		Record: step.Record{Cluster: left.Cluster}, Ref: left.ref(), Stamp: c.stamp, Manifest: manifest, Unconfirmed: true,
		Confirm: func(_ context.Context, live tree.Object) (bool, error) { return c.isOwn(live), nil },
	}
}

// leftovers returns a leaving member for what each of some hooks may have left in the cluster. Secrets
// and what may hold data stay.
func (c *change) leftovers(hooks []*member) []*member {
	byObject := map[kinds.Identity]*member{}
	for _, m := range hooks {
		if left := c.leftoverOf(m); left != nil {
			byObject[left.Held.Ref.Identity()] = left
		}
	}
	return slices.SortedFunc(maps.Values(byObject), inDeletionOrder)
}

func (c *change) leftoverOf(m *member) *member {
	if m.left.ID == "" || c.twinOf(m.left.ref()) != nil {
		return nil
	}
	manifest, ref := m.manifests()[0], m.left.ref()
	rules := kinds.For(ref.GroupKind())
	stays := m.Settings.Keeps() || rules.HoldsData(manifest)
	if stays && m.left.Gone || !stays && rules.Sensitive != nil {
		return nil
	}
	left := &member{stored: &stored{key: m.key(), record: record{Phase: kinds.Catalog{}.Phase(ref.GroupKind())}}, masker: m.masker}
	left.Object = step.Object{Held: c.heldOf(m.left, manifest), Settings: m.Settings, Pruned: !c.isReplaced, Owns: c.isOwn, IsHook: true}
	left.Held.Settings, left.step.Action = m.Settings, policy.Decide(policy.Facts{Exists: true, Kept: stays})
	return left
}
