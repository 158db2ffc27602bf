package forecast

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/openapi"
)

// An Update forecasts the change of an object that is in state.
type Update struct {
	Change *intent.Change
	View   View
	// Waits means that the apply waits, so that the status changes, and the Awaited fields appear.
	Waits   bool
	Awaited tree.Paths
}

// A DryRun is what the server made of an update. The zero value stands for none.
type DryRun struct {
	// Live is the object before, and Answer the object after.
	Live, Answer tree.Object
	// Removed holds the undeclared fields that the write had to remove, or is nil.
	Removed *fieldpath.Set
	// Replayed is the server's answer to [Update.Replay], or nil.
	Replayed tree.Object
}

// Fine takes the object in state and turns unknown what the change touches.
func (u Update) Fine(dryRun DryRun) Outputs {
	shaped := u.View.framed(u.Change.Prior.Seen)
	seen := tree.Copy(shaped)
	for _, touched := range slices.Concat(u.declaredTouches(seen), u.sideEffects(dryRun, seen)) {
		if touched.Removed {
			morph.Withdraw(shaped, touched.Path, u.Change.Kind.Schema)
		} else {
			morph.Unsettle(shaped, touched.Path)
		}
	}
	return u.View.withoutFreeText(u.View.split(shaped), u.Change.Prior.Seen)
}

// declaredTouches returns the places in seen that the configuration changes or awaits.
func (u Update) declaredTouches(seen tree.Object) []drift.Change {
	c := u.Change
	declared, writeOnly := c.Kind.Schema.Translator(c.After, seen), c.Kind.Schema.Translator(c.WriteOnly.Sent(), seen)
	var touches []drift.Change
	for _, change := range c.Changes {
		if !c.Kind.Rules.Bulk.Cover(change.Path) && !kinds.Status.Covers(change.Path) && !kinds.LastApplied.Covers(change.Path) {
			touches = append(touches, translated(change, declared))
		}
	}
	for _, path := range morph.Placeholders(morph.Outline(c.WriteOnly.Sent(), c.Kind.Schema)) {
		touches = append(touches, translated(drift.Change{Path: path}, writeOnly))
	}
	touches = append(touches, u.removals(c.Discarded(), seen)...)
	// State says nothing of a status that only now comes into object.
	if _, hadStatus := c.Prior.Seen["status"]; u.Waits || u.View.Status && !hadStatus {
		touches = append(touches, drift.Change{Path: kinds.Status})
	}
	if u.Waits {
		for _, path := range u.Awaited {
			if len(path.Expand(seen)) == 0 {
				touches = append(touches, drift.Change{Path: path})
			}
		}
	}
	return touches
}

func translated(change drift.Change, toSeen openapi.Translator) drift.Change {
	path, found := toSeen.Translate(change.Path)
	return drift.Change{Path: path, Removed: change.Removed && found}
}

func (u Update) removals(fields *fieldpath.Set, seen tree.Object) []drift.Change {
	var removals []drift.Change
	var covered tree.PathSet
	document := u.Change.Document(seen)
	for _, field := range ownership.Members(fields) {
		if path, found := document.Locate(field); found && !covered.Cover(path) {
			covered.Add(path)
			removals = append(removals, drift.Change{Path: path, Removed: true})
		}
	}
	return removals
}
