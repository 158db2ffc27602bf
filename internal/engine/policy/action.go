// Package policy decides the fate of one object: its action, whose it is, and why it stays. It is pure.
package policy

// An Action is what an apply does to one object. Its name passes from a plan to the apply.
type Action string

// The actions. Only Replace and Delete ever delete an object.
const (
	// Undecided is for an object in state whose resource has not been planned yet.
	Undecided Action = ""
	None      Action = "none"
	Create    Action = "create"
	Update    Action = "update"
	// Replace deletes the object and creates it again, unless it turns out to take the change in place.
	Replace Action = "replace"
	Delete  Action = "delete"
	// Leave lets go of an object, which stays in the cluster.
	Leave Action = "leave"
)

// Declares reports whether a resource holds the object after the action.
func (a Action) Declares() bool { return a == None || a.Writes() }

// Writes reports whether the action sends a manifest.
func (a Action) Writes() bool { return a == Create || a == Update || a == Replace }

// Facts are all that the decision depends on.
type Facts struct {
	// Declared means that the configuration has the object, and Exists that the cluster has it.
	Declared, Exists bool
	// Changed means that the configuration asks for something that the object does not have yet.
	Changed bool
	// Finished means that a run_once object has done its work, and is gone.
	Finished bool
	// Rerun means that the object is to run again, as a hook does, or a failed Job when its resource is replaced.
	Rerun bool
	// Kept means that an argument forbids deleting the object.
	Kept bool
	// Trial is what is known of making the change in place.
	Trial Trial
}

// A Trial is what a plan has found out about changing an object in place.
type Trial int

// What a dry run has said, or else the table of immutable fields.
const (
	Passes Trial = iota
	MayFail
	Fails
)

// Decide returns the action for an object.
func Decide(f Facts) Action {
	switch {
	case !f.Declared && f.Exists && !f.Kept:
		return Delete
	case !f.Declared:
		return Leave
	case !f.Exists && f.Finished && !f.Changed:
		return None
	case !f.Exists:
		return Create
	case !f.Changed:
		return None
	case (f.Rerun || f.Trial != Passes) && !f.Kept:
		return Replace
	}
	return Update
}
