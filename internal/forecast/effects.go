package forecast

import (
	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/tree"
)

// sideEffects returns the undeclared places in seen that the server changes
// along with ours, such as a Service's new node port.
func (u Update) sideEffects(dryRun DryRun, seen tree.Object) []drift.Change {
	if dryRun.Answer == nil {
		return nil
	}
	kind := u.Change.Kind
	live, answer := kind.Content(dryRun.Live, false), kind.Content(dryRun.Answer, false)
	held := ownership.LedgerOf(dryRun.Live).Held(anyone).Union(ownership.LedgerOf(dryRun.Answer).Held(anyone))
	var effects []drift.Change
	if dryRun.Removed != nil {
		effects = u.removals(dryRun.Removed, seen)
	}
	for _, path := range drift.Divergences(live, answer, kind.Schema) {
		// A field that anyone holds is declared, or is someone else's doing.
		if held.Has(u.Change.Document(answer).Field(path)) || u.declares(path, answer) {
			continue
		}
		parent, found := kind.Schema.Translate(path[:len(path)-1], answer, seen)
		// For a new list item, such as a webhook's sidecar, this is its list.
		place, _ := kind.Schema.Translate(path, answer, seen)
		if found && !u.cameSincePlan(place, dryRun.Replayed, seen) && parent.Get(seen) != nil && !tree.Equal(place.Get(seen), path.Get(answer)) {
			effects = append(effects, drift.Change{Path: place})
		}
	}
	return append(effects, u.newKeys(dryRun.Replayed, seen)...)
}

// cameSincePlan reports whether the first plan, as far as a replay tells, saw no
// effect at a place. New keys are for the replay alone to find.
func (u Update) cameSincePlan(place tree.Path, replayed, seen tree.Object) bool {
	return replayed != nil && (isNewKey(place, seen) || tree.Equal(place.Get(seen), u.Change.Kind.Schema.Lookup(place, seen, replayed)))
}

func anyone(ownership.Entry) bool { return true }

func (u Update) declares(path tree.Path, object tree.Object) bool {
	c := u.Change
	field := c.Document(object).Field(path)
	return c.Document(c.After).Holds(field) || c.Document(c.Before).Holds(field)
}

// Replay serves the second plan when the object has changed since the first,
// whose dry run may have added keys that must be planned again. It returns the
// object as state has it with the change made, for the server to try out in
// place of live. It returns nil if the object has not changed.
func (u Update) Replay(live tree.Object) tree.Object {
	c, seen := u.Change, u.Change.Prior.Seen
	if tree.Equal(inputs(seen), inputs(c.Kind.Content(live, false))) {
		return nil
	}
	var edits []tree.Edit
	for _, change := range c.Changes {
		if place, found := c.Kind.Schema.Translate(change.Path, c.After, seen); found {
			edits = append(edits, tree.Edit{Path: place, Value: change.Path.Get(c.After)})
		}
	}
	for _, removal := range u.removals(c.Discarded(), seen) {
		edits = append(edits, tree.Edit{Path: removal.Path})
	}
	body := c.Kind.Sendable(tree.WithoutNulls(tree.Edited(seen, edits)))
	kinds.ResourceVersion.Set(body, kinds.ResourceVersion.Get(live))
	return body
}

// inputs returns the part of a shaped object that the server derives fields from.
func inputs(shaped tree.Object) tree.Object {
	return tree.Edited(tree.WithoutNulls(shaped), []tree.Edit{{Path: tree.At("metadata")}, {Path: kinds.Status}})
}

// newKeys returns the undeclared keys that a replay has added to seen.
func (u Update) newKeys(replayed, seen tree.Object) []drift.Change {
	if replayed == nil {
		return nil
	}
	kind := u.Change.Kind
	var added []drift.Change
	answer := kind.Content(replayed, false)
	for _, path := range drift.Divergences(seen, answer, kind.Schema) {
		if place, found := kind.Schema.Translate(path, answer, seen); found && isNewKey(place, seen) && !u.declares(path, answer) {
			added = append(added, drift.Change{Path: place})
		}
	}
	return added
}

func isNewKey(place tree.Path, object tree.Object) bool {
	key, isKey := place[len(place)-1].(tree.Key)
	parent, _ := place[:len(place)-1].Get(object).(tree.Object)
	_, present := parent[string(key)]
	return isKey && parent != nil && !present
}
