package forecast

import (
	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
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
	held := ownership.LedgerOf(dryRun.Live).Held(ownership.Anyone).Union(ownership.LedgerOf(dryRun.Answer).Held(ownership.Anyone))
	var effects []drift.Change
	if dryRun.Removed != nil {
		effects = u.removals(dryRun.Removed, seen)
	}
	declares, toSeen, cameSincePlan := u.declaredIn(answer), kind.Schema.Translator(answer, seen), u.sincePlan(dryRun.Replayed, seen)
	for _, path := range drift.Divergences(live, answer, kind.Schema) {
		// A field that anyone holds is declared, or is someone else's doing.
		if held.Has(u.Change.Document(answer).Field(path)) || declares(path) {
			continue
		}
		parent, found := toSeen.Translate(path[:len(path)-1])
		// For a new list item, such as a webhook's sidecar, this is its list.
		place, _ := toSeen.Translate(path)
		if found && !cameSincePlan(place) && parent.Get(seen) != nil && !tree.Equal(place.Get(seen), path.Get(answer)) {
			effects = append(effects, drift.Change{Path: place})
		}
	}
	return append(effects, u.newKeys(dryRun.Replayed, seen)...)
}

// sincePlan returns a test for the places to ignore in the second plan's dry run, because the replay
// shows that the first plan saw no side effect there. New keys are ignored too, since [Update.newKeys]
// takes those from the replay.
func (u Update) sincePlan(replayed, seen tree.Object) func(tree.Path) bool {
	replay := u.Change.Kind.Schema.Translator(seen, replayed)
	return func(place tree.Path) bool {
		return replayed != nil && (isNewKey(place, seen) || tree.Equal(place.Get(seen), replay.Lookup(place)))
	}
}

// declaredIn returns a test for the places in an object that either manifest declares.
func (u Update) declaredIn(object tree.Object) func(tree.Path) bool {
	c := u.Change
	document, after, before := c.Document(object), c.Document(c.After), c.Document(c.Before)
	return func(path tree.Path) bool {
		field := document.Field(path)
		return after.Holds(field) || before.Holds(field)
	}
}

// Replay returns a body with which the second plan can repeat the first plan's dry run: the object as
// state has it, with the change made. That is needed if the object has changed between the two plans,
// because the second must plan the same new keys as the first. It returns nil if the object has not
// changed.
func (u Update) Replay(live tree.Object) tree.Object {
	c, seen := u.Change, u.Change.Prior.Seen
	if tree.Equal(inputs(seen), inputs(c.Kind.Content(live, false))) {
		return nil
	}
	toSeen := c.Kind.Schema.Translator(c.After, seen)
	var edits []tree.Edit
	for _, change := range c.Changes {
		if place, found := toSeen.Translate(change.Path); found {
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
	declares, toSeen := u.declaredIn(answer), kind.Schema.Translator(answer, seen)
	for _, path := range drift.Divergences(seen, answer, kind.Schema) {
		if place, found := toSeen.Translate(path); found && isNewKey(place, seen) && !declares(path) {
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
