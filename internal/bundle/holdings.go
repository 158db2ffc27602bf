package bundle

import (
	"context"
	"strings"

	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// holdings has a member for each object in state that no item has claimed yet.
type holdings struct {
	lasting map[kinds.Identity]*member
	hooks   map[string]*member
}

func (c *change) holdings(applied *contents) holdings {
	held := holdings{lasting: map[kinds.Identity]*member{}, hooks: map[string]*member{}}
	confirm := func(_ context.Context, live tree.Object) (bool, error) { return c.isOwn(live), nil }
	for key, r := range c.prior.inventory() {
		if r.Foreign {
			continue
		}
		h := &step.Held{
			Record: r.Record, Ref: r.ref(), UID: r.UID, Stamp: c.stamp, AsApplied: true, Partial: true, Unconfirmed: r.UID == "", Confirm: confirm,
		}
		ref, entry := h.Ref, c.prior.Objects[key]
		if c.takesOver() {
			entry = entryOf(ref.Stub(), "")
		}
		if it := applied.items[key]; it != nil && !r.Behind {
			h.Manifest, ref = withRestarts(c.prior.Memory.Defaults.In(it.manifest), r.Restarts), it.ref
		} else {
			h.Manifest = unmasked(entry)
		}
		if h.Settings = c.engine.settingsOf(c.prior, ref, h.Manifest); r.Keep {
			h.Settings.Deletion = removal.Keep
		}
		m := &member{Object: step.Object{Held: h}, stored: &stored{key: key, record: r, entry: entry}}
		if strings.HasPrefix(key, hookPrefix) {
			held.hooks[key], m.left = m, r
		} else {
			held.lasting[h.Ref.Identity()] = m
		}
	}
	return held
}

// claim takes an item's member out of those in state, or returns a new one. It also looks for the
// object without its namespace, because a kind whose scope is not known yet is assumed to be
// namespaced, and may not be.
func (h holdings) claim(it *item) *member {
	for _, identity := range []kinds.Identity{it.ref.Identity(), it.ref.Scoped(false).Identity()} {
		if m := h.lasting[identity]; m != nil && (m.stored.key == it.key || m.Held.UID != "") {
			delete(h.lasting, identity)
			return m
		}
	}
	return &member{}
}

// claimHook is claim for a hook, once the lasting items have had their turn. An object that has become
// a hook is what that hook has left, and so is not pruned.
func (h holdings) claimHook(it *item) *member {
	m := h.hooks[it.key]
	if delete(h.hooks, it.key); m == nil {
		if m = h.claim(it); m.stored != nil {
			m.left = record{ID: m.stored.record.ID, UID: m.stored.record.UID, Record: step.Record{Cluster: m.Held.Cluster, Gone: m.Held.Gone}}
		}
	}
	if m.left.ID == "" && !it.isGenerated {
		m.left = record{ID: it.ref.ImportID(), Record: step.Record{Gone: true}}
	}
	return m
}
