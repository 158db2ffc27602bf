// Package preview tries a change out for a plan, and decides what the server's
// answer means: an error, a warning, a replacement or nothing.
package preview

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/report"
)

// A Previewer tries out the changes of one run.
type Previewer struct {
	Applier apply.Applier
}

// A dryRunError is the failure of a write that was only tried. Unlike a failed
// read, it may be for want of a right that the apply will have.
type dryRunError struct{ error }

func (e dryRunError) Unwrap() error { return e.error }

func ofDryRun(err error) error {
	if _, isAnswer := errors.AsType[*cluster.Error](err); !isAnswer {
		return err
	}
	return dryRunError{err}
}

// Create tries out what creating a resource will do. Replacing means that an
// object of its name is deleted first.
func (p Previewer) Create(ctx context.Context, w *apply.Writer, replacing bool) error {
	if mode := w.Change.Policy.Ownership; mode == intent.Patch || mode == intent.Adopt && !replacing {
		live, err := w.Target.Object.Get(ctx)
		switch {
		case err != nil:
			return ofDryRun(err)
		case live != nil:
			return ofDryRun(w.TryJoin(ctx, live))
		case mode == intent.Patch:
			return nil
		}
	}
	err := w.TryCreate(ctx, replacing)
	if !apply.IsConflict(err) {
		return ofDryRun(err)
	}
	if !replacing {
		report.Warn(ctx, report.Warning{
			Summary: "The object exists already",
			Detail:  w.Target.Ref.String() + ": the apply will fail while it does. " + apply.ImportAdvice(w.Target.Ref),
		})
	}
	return nil
}

// Update tries out an update.
func (p Previewer) Update(ctx context.Context, w *apply.Writer) (apply.Result, error) {
	result, err := w.TryUpdate(ctx)
	if result.Before == nil {
		return result, err
	}
	return result, ofDryRun(err)
}
