package policy

// When says when a bundle deletes an object. It is a value of the attribute deletions, and so may never change.
type When string

// The values. Each is an upper bound: a check may still leave the object.
const (
	Never         When = "never"
	InThisApply   When = "in this apply"
	WhenRemoved   When = "when removed"
	WhenPruned    When = "when pruned"
	WhenDestroyed When = "when destroyed"
	// RunsInDestroy is for a delete hook.
	RunsInDestroy When = "runs in a destroy"
)

// WhenDeleted says which departures delete an object that a bundle goes on holding.
func WhenDeleted(k Keeping) When {
	goes := func(departure Departure) bool { k.Departure = departure; return WhyStays(k) == "" }
	return map[[2]bool]When{
		{true, true}: WhenRemoved, {true, false}: WhenPruned, {false, true}: WhenDestroyed, {false, false}: Never,
	}[[2]bool{goes(Pruning), goes(Destroy)}]
}

// Covers reports whether a departure may delete the object. A value that this release does not know does.
func (w When) Covers(departure Departure) bool {
	return w != Never && (w != WhenPruned || departure != Destroy) && (w != WhenDestroyed || departure != Pruning)
}
