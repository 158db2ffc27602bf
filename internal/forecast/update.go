package forecast

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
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
	shaped := tree.Copy(u.Change.Prior.Seen)
	u.View.frameStatus(shaped)
	u.View.frame(shaped)
	seen := tree.Copy(shaped)
	for _, touched := range slices.Concat(u.declaredTouches(seen), u.sideEffects(dryRun, seen)) {
		if touched.Removed {
			morph.Withdraw(shaped, touched.Path, u.Change.Kind.Schema)
		} else {
			morph.Unsettle(shaped, touched.Path)
		}
	}
	return u.View.split(shaped)
}

// declaredTouches returns the places in seen that the configuration changes or awaits.
func (u Update) declaredTouches(seen tree.Object) []drift.Change {
	c := u.Change
	var touches []drift.Change
	for _, change := range c.Changes {
		if !c.Kind.Rules.Bulk.Cover(change.Path) && !kinds.Status.Covers(change.Path) && !kinds.LastApplied.Covers(change.Path) {
			touches = append(touches, u.translated(change, c.After, seen))
		}
	}
	for _, path := range morph.Placeholders(morph.Outline(c.WriteOnly.Sent(), c.Kind.Schema)) {
		touches = append(touches, u.translated(drift.Change{Path: path}, c.WriteOnly.Sent(), seen))
	}
	touches = append(touches, u.removals(c.Discarded(), seen)...)
	if u.Waits {
		touches = append(touches, drift.Change{Path: kinds.Status})
		for _, path := range u.Awaited {
			if len(path.Expand(seen)) == 0 {
				touches = append(touches, drift.Change{Path: path})
			}
		}
	}
	return touches
}

func (u Update) translated(change drift.Change, from, seen tree.Object) drift.Change {
	path, found := u.Change.Kind.Schema.Translate(change.Path, from, seen)
	return drift.Change{Path: path, Removed: change.Removed && found}
}

func (u Update) removals(fields *fieldpath.Set, seen tree.Object) []drift.Change {
	var removals []drift.Change
	var covered tree.Paths
	for _, field := range ownership.Members(fields) {
		if path, found := u.Change.Document(seen).Locate(field); found && !covered.Cover(path) {
			covered = append(covered, path)
			removals = append(removals, drift.Change{Path: path, Removed: true})
		}
	}
	return removals
}
