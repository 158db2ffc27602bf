package plan

import (
	"context"
	"errors"
	"maps"
	"slices"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/bundle/view"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/tree"
)

// These are the planned values of a bundle's attributes. The second plan must repeat all that the first has called known.

// byKey returns an attribute with a value for each declared object.
func (r *Result) byKey(valueOf func(*change.Object) any) any {
	if r.set.Contents.Partial {
		return tree.Unknown{}
	}
	values := make(tree.Object, len(r.set.Declared))
	for _, o := range slices.Concat(r.set.Declared, r.set.Hooks) {
		values[o.Key] = valueOf(o)
	}
	return values
}

// Objects comes from the configuration alone, and on update from the counters in state.
func (r *Result) Objects() any {
	return r.byKey(func(o *change.Object) any {
		if !r.set.View.IsKnown() || tree.HasUnknown(o.Manifest()) {
			return tree.Unknown{}
		}
		entry, _ := r.set.Entry(o)
		return entry
	})
}

// Deletions leaves the entry of an object unknown if the apply replaces it although state may not have it,
// since no uid can tell that from a create. A create has no entries for what it prunes, because its second
// plan may have no state.
func (r *Result) Deletions() any {
	unlessUnknown := func(when policy.When) any {
		if r.set.Config.Unknown.Deletion {
			return tree.Unknown{}
		}
		return string(when)
	}
	deletions := r.byKey(func(o *change.Object) any {
		if tree.HasUnknown(o.Manifest()) || !o.IsHook && r.verdicts[o].Action == policy.Replace && (r.set.IsCreate || o.IsNew()) {
			return tree.Unknown{}
		}
		return unlessUnknown(r.set.WhenDeleted(o))
	})
	if entries, isKnown := deletions.(tree.Object); isKnown && !r.set.IsCreate {
		for key, when := range r.set.Departures() {
			entries[key] = unlessUnknown(when)
		}
	}
	return deletions
}

// UIDs has an unknown for each object that the apply will or may create, and for each hook that it runs.
func (r *Result) UIDs() any { return r.byKey(r.uidAfter) }

// UIDsAs repeats those of the first plan of a replacement.
func (r *Result) UIDsAs(first *state.Successor) any {
	return r.byKey(func(o *change.Object) any {
		if uid := first.UIDs[o.Key]; uid != nil {
			return *uid
		}
		return tree.Unknown{}
	})
}

func (r *Result) uidAfter(o *change.Object) any {
	set, v := r.set, r.verdicts[o]
	switch {
	case o.IsHook && !v.Action.Writes():
		return set.LastRun(o).UID
	case v.Action == policy.Leave && (v.found != nil || set.WasForeign(o) && !set.IsCreate):
		return ""
	case v.uid == "" || o.IsHook:
		return tree.Unknown{}
	case o.Held == nil:
		return v.uid
	// Under create_before_destroy the second plan has no inventory, and knows only what bears the bundle's name.
	case set.IsCreate && (o.Held.Gone || o.Held.Namesake || set.Stamp != set.Prior.Memory.Stamp), o.Held.Gone && set.Config.Unknown.Settings:
		return tree.Unknown{}
	}
	return v.uid
}

// Successor returns what the delete of a replacement is told of this create.
func (r *Result) Successor() *state.Successor {
	config := r.set.Config
	next := &state.Successor{Name: config.Name, UIDs: map[string]*string{}, Purpose: r.List.Purpose}
	if !config.Unknown.Keys {
		next.Namespace = &config.Namespace
	}
	for _, o := range slices.Concat(r.set.Declared, r.set.Hooks) {
		if uid, isKnown := r.uidAfter(o).(string); isKnown && !r.set.Contents.Partial {
			next.UIDs[o.Key] = &uid
		} else {
			next.UIDs[o.Key] = nil
		}
	}
	return next
}

// Predecessors returns the stamps of the instances whose objects a replacement goes on with.
func (r *Result) Predecessors() []kinds.Stamp {
	stamps := map[kinds.Stamp]bool{r.set.Prior.Memory.Stamp: true}
	for _, v := range r.verdicts {
		if stamp := ownership.StampOf(v.found); r.List.Inherits && stamp.NamesTheSame(r.set.Stamp) && !stamp.IsEnded() {
			stamps[stamp] = true
		}
	}
	return slices.Collect(maps.Keys(stamps))
}

// CheckPromises does for a plan inside an apply what Terraform does with a second plan: it refuses steps that go beyond the first.
func (r *Result) CheckPromises(ctx context.Context) error {
	made := r.planned(slices.Concat(r.set.Declared, r.set.Hooks), policy.Create, policy.Replace)
	return change.ForEach(ctx, made, func(_ context.Context, o *change.Object) error {
		if _, isPromised := r.set.Config.UIDs[o.Key]; isPromised {
			return errors.New("it would have to be created anew, which the plan did not show, so nothing was changed. Plan again")
		}
		return nil
	})
}

// Live has, by key, the fields that object_fields selects of each lasting object. It is nil without a selection.
func (r *Result) Live() any {
	set, selects := r.set, func(o contents.Override) bool { return o.Arguments.ObjectFields != nil }
	if set.Config.Unknown.Live || set.Contents.Partial && slices.ContainsFunc(set.Config.Overrides, selects) {
		return tree.Unknown{}
	}
	entries := tree.Object{}
	for _, o := range batch.Where(set.Declared, func(o *change.Object) bool { return o.Selection != nil }) {
		if entries[o.Key] = (tree.Unknown{}); r.keepsLive(o) {
			entries[o.Key] = set.Prior.Live[o.Stored.Key]
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return entries
}

// keepsLive reports whether an object's entry stays as state has it. That rests on state and
// configuration alone, so both of Terraform's plans agree. A change of only a label, which every
// release of a chart makes, then replaces nothing that depends on the entry.
func (r *Result) keepsLive(o *change.Object) bool {
	switch {
	case r.set.IsCreate || o.Held == nil || tree.IsUnknown(r.uidAfter(o)) || r.set.HasNewSelection(o):
		return false
	case r.verdicts[o].Action == policy.None:
		return true
	case o.Stored.Pending(o.Settings.Policy) != "" || o.Settings.Wait != nil && o.WaitIsDue():
		return false
	case o.Stored.Drifted && reaches(o.Selection, view.Decode(o.Stored.Entry), o.View.Shown(o.Held.Manifest, o.Stored.Revisions, nil)):
		return false
	}
	return !reaches(o.Selection, o.Held.Manifest, o.Manifest())
}

// reaches reports whether two manifests differ outside their metadata, or at a selected path.
func reaches(selection forecast.Selection, before, after tree.Object) bool {
	outside := func(manifest tree.Object) tree.Object {
		rest := maps.Clone(manifest)
		rest["metadata"] = selection.Of(manifest)["metadata"]
		return rest
	}
	return !tree.Equal(outside(before), outside(after))
}
