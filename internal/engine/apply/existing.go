package apply

import (
	"cmp"
	"context"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	adoptionRemedy = "An object is never deleted in order to adopt it. Give the field its live value, or import the object, so that a plan can replace it."
	keptRemedy     = `With deletion_policy = "keep" it is never replaced. Undo the change, or delete the object yourself.`
)

// TryExisting tries out the write of a create to an object that exists. With isLeft, the delete of a
// replacement will have left that object to it.
func (w *Writer) TryExisting(ctx context.Context, live tree.Object, isLeft bool) (result Result, err error) {
	if w.Change.Policy.Ownership != intent.Patch && (isLeft || w.IsHandedOver(live)) {
		result, err = w.takeHandover(ctx, live, true)
	} else {
		result, err = w.join(ctx, live, true)
	}
	if result.Before = live; err != nil {
		result.After = nil
	}
	return result, err
}

func (w *Writer) join(ctx context.Context, live tree.Object, dryRun bool) (Result, error) {
	if err := w.Change.CheckPlaceholders(live); err != nil {
		return Result{}, err
	}
	if w.Change.Stamp == "" && w.Change.Policy.Ownership == intent.Adopt && intent.WrittenByTerraform(live, w.Change.Policy.Manager) {
		// The instance that wrote it may be deleted later, even in another run, and must then leave it alone.
		w.Change.Stamp = kinds.NewStamp()
	}
	result, err := w.overwrite(ctx, live, dryRun)
	if err != nil {
		result.After = nil
	}
	return result, WithRemedy(err, adoptionRemedy)
}

// IsHandedOver reports whether an object is the create's own to go on with.
func (w *Writer) IsHandedOver(live tree.Object) bool {
	return w.request.Resumes != nil && w.request.Resumes(live)
}

func (w *Writer) takeHandover(ctx context.Context, live tree.Object, dryRun bool) (Result, error) {
	w.Change.Stamp = cmp.Or(w.Change.Stamp, kinds.NewStamp())
	result, err := w.resume(ctx, live, AllowReplacement, dryRun)
	result.HandedOver = true
	return result, err
}

// resume writes to an object that a delete has left in place. Even if the write fails, the result
// holds the object, so that it gets back into state.
func (w *Writer) resume(ctx context.Context, live tree.Object, remedy string, dryRun bool) (Result, error) {
	result, err := w.overwrite(ctx, live, dryRun)
	if err != nil {
		sent := w.Change.Whole(live)
		// Live may hold secrets that only the earlier configuration named.
		after := withUID(sent, kinds.UID(live))
		kinds.StampPath.Set(after, kinds.StampPath.Get(live))
		return Result{Sent: sent, After: tree.WithoutNulls(after)}, WithRemedy(err, remedy)
	}
	result.Before = nil
	return result, nil
}
