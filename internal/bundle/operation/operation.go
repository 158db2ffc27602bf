// Package operation is the language in which a bundle's plan tells its apply what to do. A list passes
// from one to the other in private state, and so holds no value of any object.
package operation

import (
	"cmp"
	"slices"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/render/hook"
)

// A List is all that an apply does, in order.
type List struct {
	Purpose Purpose `json:"purpose,omitempty"`
	Stages  []Stage `json:"stages,omitempty"`
	// Foreign has the keys of a chart's CRDs that someone else has installed.
	Foreign []string `json:"foreign,omitempty"`
	// Inherits means that the bundle goes on with the objects of an earlier instance of its name.
	Inherits bool `json:"inherits,omitempty"`
	// Marked has the import IDs of the objects on which that one has left the mark of an unfinished create.
	Marked []string `json:"marked,omitempty"`
}

// A Purpose is what an apply is to the hooks of its bundle. State holds its name.
type Purpose string

// The purposes. A repair only undoes drift or takes new arguments, and runs no hook.
const (
	Repair  Purpose = ""
	Install Purpose = "install"
	Upgrade Purpose = "upgrade"
	Destroy Purpose = "destroy"
)

// Mark returns the purpose as the annotation of an unfinished create has it.
func (p Purpose) Mark() string { return cmp.Or(string(p), "repair") }

// A Stage begins once the one before it has succeeded.
type Stage struct {
	Task Task `json:"task"`
	// Title says in the log what the objects are, and Event is that of the hooks.
	Title      string      `json:"title,omitempty"`
	Event      hook.Event  `json:"event,omitempty"`
	Operations []Operation `json:"operations,omitempty"`
}

// A Task says how the operations of a stage are carried out.
type Task string

// The tasks.
const (
	// Write writes side by side, and ends once others can build on the objects.
	Write Task = "write"
	// Remove deletes or leaves side by side, and ends once what it has deleted is gone.
	Remove Task = "remove"
	// RunHooks takes one operation at a time.
	RunHooks Task = "hooks"
	// Restore writes lasting objects again, after hooks of their names.
	Restore Task = "restore"
	// Await waits for what has been written, and Migrate drops the old versions of the CRDs among that.
	// They have no operations of their own.
	Await   Task = "await"
	Migrate Task = "migrate"
	// MakeNamespace creates the bundle's namespace if that is missing. It has no operations either.
	MakeNamespace Task = "namespace"
	// Unmark removes the marks of an unfinished create, just before another object gets one. It has none either.
	Unmark Task = "unmark"
)

// An Operation is the step of one object. The deletion of a hook is that of what its last run has left.
type Operation struct {
	Key string `json:"key"`
	step.Step
	// Marks means that the write comes before the others of its stage, and marks the create as unfinished.
	Marks bool `json:"marks,omitempty"`
	// AwaitsKind means that an operator has yet to start and define the object's kind.
	AwaitsKind bool `json:"awaits_kind,omitempty"`
	// Advice is added if the cluster refuses the write.
	Advice string `json:"advice,omitempty"`
	// Webhooks are those of a leaving object. It is deleted ahead of its stage if a write waits for one of them.
	Webhooks []string `json:"webhooks,omitempty"`
	// GoesIfItFails and GoesIfALaterFails say whether a hook is deleted when its stage fails.
	GoesIfItFails     bool `json:"goes_if_it_fails,omitempty"`
	GoesIfALaterFails bool `json:"goes_if_a_later_fails,omitempty"`
}

// Add appends a stage, unless it has nothing to do.
func (l *List) Add(stage Stage) {
	if len(stage.Operations) > 0 || slices.Contains([]Task{Await, Migrate, MakeNamespace, Unmark}, stage.Task) {
		l.Stages = append(l.Stages, stage)
	}
}

// Has reports whether any stage has a task.
func (l *List) Has(task Task) bool {
	return slices.ContainsFunc(l.Stages, func(stage Stage) bool { return stage.Task == task })
}
