package lifecycle

import (
	"context"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/tree"
)

// sideEffects returns the undeclared places in seen that the server changes
// along with ours, such as a Service's new node port.
func (c *change) sideEffects(dryRun exchange, seen tree.Object) []drift.Change {
	if dryRun.answer == nil {
		return nil
	}
	live, answer := c.shape(dryRun.live, Settings{}), c.shape(dryRun.answer, Settings{})
	held := ownership.LedgerOf(dryRun.live).Held(anyone).Union(ownership.LedgerOf(dryRun.answer).Held(anyone))
	var effects []drift.Change
	if dryRun.leftovers != nil {
		effects = c.removals(dryRun.leftovers, seen)
	}
	for _, path := range drift.Divergences(live, answer, c.kind.Schema) {
		// A field that anyone holds is declared, or is someone else's doing.
		if held.Has(c.document(answer).Field(path)) || c.declares(path, answer) {
			continue
		}
		parent, found := c.kind.Schema.Translate(path[:len(path)-1], answer, seen)
		// For a new list item, such as a webhook's sidecar, this is its list.
		place, _ := c.kind.Schema.Translate(path, answer, seen)
		if found && !c.cameSincePlan(place, dryRun.replayed, seen) && parent.Get(seen) != nil && !tree.Equal(place.Get(seen), path.Get(answer)) {
			effects = append(effects, drift.Change{Path: place})
		}
	}
	return append(effects, c.newKeys(dryRun.replayed, seen)...)
}

// cameSincePlan reports whether the first plan, as far as a replay tells, saw no
// effect at a place. New keys are for the replay alone to find.
func (c *change) cameSincePlan(place tree.Path, replayed, seen tree.Object) bool {
	return replayed != nil && (isNewKey(place, seen) || tree.Equal(place.Get(seen), c.kind.Schema.Lookup(place, seen, replayed)))
}

func anyone(ownership.Entry) bool { return true }

func (c *change) declares(path tree.Path, object tree.Object) bool {
	field := c.document(object).Field(path)
	return c.document(c.after).Holds(field) || c.document(c.before).Holds(field)
}

// replay serves the second plan when the object has changed since the first,
// whose dry run may have added keys that must be planned again. It asks what the
// change makes of the object as state has it, and returns nil if that is not needed or not known.
func (c *change) replay(ctx context.Context, dryRun exchange) tree.Object {
	seen := c.prior.lastSeen()
	if c.history().isFirstPlan() || tree.Equal(content(seen), content(c.shape(dryRun.live, Settings{}))) {
		return nil
	}
	var edits []tree.Edit
	for _, change := range c.changes() {
		if place, found := c.kind.Schema.Translate(change.Path, c.after, seen); found {
			edits = append(edits, tree.Edit{Path: place, Value: change.Path.Get(c.after)})
		}
	}
	for _, removal := range c.removals(c.discarded(), seen) {
		edits = append(edits, tree.Edit{Path: removal.Path})
	}
	body := c.kind.Sendable(tree.WithoutNulls(tree.Edited(seen, edits)))
	resourceVersion.Set(body, resourceVersion.Get(dryRun.live))
	answer, _ := c.TryOverwrite(ctx, body)
	return answer
}

// content returns the part of a shaped object that the server derives fields from.
func content(shaped tree.Object) tree.Object {
	return tree.Edited(tree.WithoutNulls(shaped), []tree.Edit{{Path: tree.At("metadata")}, {Path: status}})
}

// newKeys returns the undeclared keys that a replay has added to seen.
func (c *change) newKeys(replayed, seen tree.Object) []drift.Change {
	if replayed == nil {
		return nil
	}
	var added []drift.Change
	answer := c.shape(replayed, Settings{})
	for _, path := range drift.Divergences(seen, answer, c.kind.Schema) {
		if place, found := c.kind.Schema.Translate(path, answer, seen); found && isNewKey(place, seen) && !c.declares(path, answer) {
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
