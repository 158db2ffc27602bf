package change

import (
	"cmp"
	"context"
	"strings"

	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/bundle/view"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// holdings has each object in state that no item has claimed yet.
type holdings struct {
	lasting map[kinds.Identity]*Object
	hooks   map[string]*Object
}

func (b builder) holdings() holdings {
	held := holdings{lasting: map[kinds.Identity]*Object{}, hooks: map[string]*Object{}}
	if b.Prior == nil {
		return held
	}
	waves, cluster := wavesOf(b.applied), ""
	for key, r := range inventoryOf(b.Prior) {
		if r.Foreign {
			continue
		}
		o := &Object{Stored: &Stored{Key: key, Record: r, Entry: b.Prior.Objects[key]}}
		if b.TakesOver() {
			o.Stored.Entry = view.EntryOf(r.Ref().Stub(), "")
		}
		o.Held, o.IsHook = b.held(o.Stored, waves), strings.HasPrefix(key, contents.HookPrefix)
		if o.IsHook {
			held.hooks[key], o.Left = o, r
		} else {
			held.lasting[o.Held.Ref.Identity()], cluster = o, max(cluster, r.Cluster)
		}
	}
	// No refresh reads a hook, so it follows the other objects when state moves to another cluster.
	for _, o := range held.hooks {
		o.Left.Cluster = cmp.Or(cluster, o.Left.Cluster)
	}
	return held
}

func (b builder) held(stored *Stored, waves waves) *step.Held {
	h := &step.Held{
		Record: stored.Record.Record, Ref: stored.Ref(), UID: stored.UID, Stamp: b.Stamp, ByStamp: true, AsApplied: true, Partial: true,
		Unconfirmed: stored.UID == "", Confirm: claimedBy(policy.Owner{Stamp: b.Stamp, Succeeds: b.succeeds}),
	}
	ref := h.Ref
	if it := b.applied.Items[stored.Key]; it != nil && !h.Behind {
		h.Manifest, ref = withRestarts(b.Prior.Memory.Defaults.In(it.Manifest), stored.Restarts), it.Ref
	} else {
		h.Manifest = view.Unmasked(stored.Entry)
	}
	if h.Settings = b.Prior.SettingsOf(b.provider, ref, h.Manifest); stored.Keep {
		h.Settings.Deletion = removal.Keep
	}
	h.Settings.Wait, _ = waves.waitFor(b.Prior, ref, stored.Wave)
	return h
}

// claimedBy confirms an object by its stamp alone.
func claimedBy(owner policy.Owner) func(context.Context, tree.Object) (bool, error) {
	return func(_ context.Context, live tree.Object) (bool, error) {
		return owner.RightsTo(ownership.StampOf(live)).Claim, nil
	}
}

// inventoryOf returns the records of a state. Without private state it makes them
// from the objects attribute, and only the bundle's stamp can confirm them.
func inventoryOf(r *state.Resource) map[string]state.Record {
	if r.Memory.Stamp != "" {
		return r.Memory.Inventory
	}
	records, catalog := map[string]state.Record{}, kinds.Catalog{}
	for _, entry := range r.Objects {
		catalog.Add(view.Unmasked(entry))
	}
	for key, entry := range r.Objects {
		// What a hook with a generated name has left cannot be found.
		if ref := catalog.Place(view.Unmasked(entry), ""); ref.Name != "" {
			records[key] = state.Record{
				ID: ref.ImportID(), Phase: catalog.Phase(ref.GroupKind()), Record: step.Record{Behind: true}, Keep: r.Deletions[key] == string(policy.Never),
			}
		}
	}
	return records
}

// claim takes an item's object out of those in state, or returns a new one. It also looks for the
// object without its namespace, because a kind whose scope is not known yet is assumed to be
// namespaced, and may not be.
func (h holdings) claim(it *contents.Item) *Object {
	for _, identity := range []kinds.Identity{it.Ref.Identity(), it.Ref.Scoped(false).Identity()} {
		if o := h.lasting[identity]; o != nil && (o.Stored.Key == it.Key || o.Held.UID != "") {
			delete(h.lasting, identity)
			return o
		}
	}
	return &Object{}
}

// claimHook is claim for a hook, once the lasting items have had their turn. In a bundle that goes on, an
// object that has become a hook is what that hook has left, and so is not pruned.
func (h holdings) claimHook(it *contents.Item, goesOn bool) *Object {
	o := cmp.Or(h.hooks[it.Key], &Object{})
	if delete(h.hooks, it.Key); o.Stored == nil && goesOn {
		if o = h.claim(it); o.Stored != nil {
			o.Left = state.Record{ID: o.Stored.ID, UID: o.Stored.UID, Record: step.Record{Cluster: o.Held.Cluster, Gone: o.Held.Gone}}
		}
	}
	if o.Left.ID == "" && !it.IsGenerated {
		o.Left = state.Record{ID: it.Ref.ImportID(), Record: step.Record{Gone: true}}
	}
	return o
}
