// Package apply makes one write, or tries it out by a dry run. It deals with
// all that can come between the body that package intent drafts and the stored
// object: missing prerequisites, conflicts, transfers of fields, lost races and
// lost answers.
package apply

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// An Applier writes the objects of one run.
type Applier struct {
	Cluster target.Cluster
	Run     *run.Run
}

// A Request is one object to write.
type Request struct {
	Config intent.Config
	// Prior is nil for a create.
	Prior *intent.Prior
	// Live, unless nil, is the object as it has just been read. It spares an update its first read.
	Live tree.Object
	// Timeout is how long to wait for a missing prerequisite, or zero for its usual time.
	Timeout time.Duration
	// LikelyAbsent lets a create skip its first read, because the plan just before it found the name free.
	LikelyAbsent bool
	// Resumes, unless nil, reports whether an existing object is the resource's own, so that a create
	// updates it.
	Resumes func(live tree.Object) bool
	// Repeatable means that the run may write the object more than once, as a hook and as a lasting object.
	Repeatable bool
	// MustExist makes a create fail unless it finds an object to go on with.
	MustExist bool
	// Vet, unless nil, is asked before a create writes to an object that exists.
	Vet func(ctx context.Context, w *Writer, live tree.Object) error
	// PostponeMigration leaves the end of a CRD's migration to [Result.FinishMigration].
	PostponeMigration bool
}

// A Writer makes or tries out one change.
type Writer struct {
	Target target.Target
	Change *intent.Change

	request Request
	run     *run.Run
	// inDoubt means that a try has failed but may have taken effect. Later tries share it.
	inDoubt *bool
}

// A Result says how a write or a dry run went. After an error it holds as much as is known.
type Result struct {
	// Writer is nil if the change was never begun.
	Writer *Writer
	// Before is the object before the write, and nil if the write created it.
	Before tree.Object
	// Sent is the fitted body, and nil if there was nothing to send.
	Sent tree.Object
	// After is the object after the write. After a failed create it is nil
	// unless state must hold the object, because it is ours or may be.
	After tree.Object
	// Removed holds the undeclared fields that the write had to remove, or is nil.
	Removed *fieldpath.Set
	// HandedOver means that a create found an object that was left for it, and wrote to that.
	HandedOver bool
	// FinishMigration, unless nil, takes the steps that were postponed. It returns the CRD as last written.
	FinishMigration func(context.Context) (tree.Object, error)

	// reconstructed is a dry run's answer that replaces a lost one. Unlike After, it lacks what others
	// have changed since the write. It may be nil.
	reconstructed tree.Object
}

// InDoubt reports whether a failed write may have taken effect.
func (r Result) InDoubt() bool { return r.Writer != nil && *r.Writer.inDoubt }

// Baseline returns what to remember of a write that succeeded.
func (r Result) Baseline() intent.Baseline {
	change := r.Writer.Change
	switch {
	case r.Sent == nil:
		return change.WithNulls(change.Prior.Baseline)
	case r.reconstructed != nil:
		return change.BaselineAfter(r.Sent, r.reconstructed)
	}
	return change.BaselineAfter(r.Sent, r.After)
}

// Prepare fits a request to its kind. If it does not fit, it returns both the writer and an error.
func (a Applier) Prepare(ctx context.Context, request Request) (*Writer, error) {
	report.Conceal(ctx, request.Config.WriteOnly)
	t, err := a.Cluster.Resolve(ctx, kinds.RefOf(request.Config.Manifest))
	if err != nil {
		return nil, err
	}
	change, err := intent.NewChange(t.Kind, request.Config, request.Prior)
	report.Conceal(ctx, change.Policy.Secrets(t.Kind, change.Declared)...)
	if prior := request.Prior; prior != nil {
		report.Conceal(ctx, prior.Policy.Secrets(t.Kind, prior.Seen)...)
	}
	w := &Writer{Target: t, Change: change, request: request, run: a.Run, inDoubt: new(false)}
	return w, cmp.Or(err, w.checkNamespace())
}

// Create creates an object, or makes the first write of an adoption or a patch.
func (a Applier) Create(ctx context.Context, request Request) (Result, error) {
	result, err := a.write(ctx, request, func(w *Writer) (Result, error) {
		return w.exclusively(func() (Result, error) { return w.create(ctx) })
	})
	if err != nil && result.After == nil && result.InDoubt() {
		return result, &report.Noted{Err: err, Note: "The write may have taken effect."}
	}
	return result, err
}

// Update writes a change to the object in state.
func (a Applier) Update(ctx context.Context, request Request) (Result, error) {
	return a.write(ctx, request, func(w *Writer) (Result, error) { return w.update(ctx) })
}

// write prepares a request anew for each try, since its kind may change meanwhile.
func (a Applier) write(ctx context.Context, request Request, try func(*Writer) (Result, error)) (Result, error) {
	var result Result
	inDoubt := false
	err := a.Patiently(ctx, kinds.RefOf(request.Config.Manifest), request.Timeout, func() error {
		w, err := a.Prepare(ctx, request)
		if err == nil {
			w.inDoubt = &inDoubt
			result, err = try(w)
			result.Writer = w
		}
		request.Live = nil
		return err
	})
	return result, InServersWords(err)
}

// steps returns what the run has done to the writer's object so far.
func (w *Writer) steps() run.Steps { return w.run.Steps(w.Target.Ref.Identity()) }

// exclusively makes a write, unless this run has written the object under the
// same manager: each apply would then remove what the other sent.
func (w *Writer) exclusively(send func() (Result, error)) (Result, error) {
	defer w.run.Lock(w.Target.Ref)()
	if w.request.Repeatable {
		return send()
	}
	writing := w.Change.Policy
	if w.steps().Wrote(func(step run.Step) bool { return step.Manager == writing.Manager }) {
		return Result{}, fmt.Errorf("another resource of this apply has already written it as the field manager %q, "+
			`and each would undo the other. Keep one of them, or make this one ownership = "patch" with a field_manager name of its own`,
			writing.Manager)
	}
	result, err := send()
	if err == nil {
		w.run.Record(w.Target.Ref, run.Step{
			Action: policy.Update, Done: true, UID: kinds.UID(result.After), Manager: writing.Manager, Patch: writing.Ownership == intent.Patch,
		})
	}
	return result, err
}
