package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/tree"
)

const adoptionRemedy = "An adoption never replaces: match the live value, or import the object and see replace_on_immutable."

func (w *Writer) create(ctx context.Context) (Result, error) {
	w.known.CreatePlanned.Store(false)
	if err := w.checkNeeds(ctx); err != nil {
		return Result{}, err
	}
	live, err := w.Target.Object.Get(ctx)
	switch mode := w.Change.Policy.Ownership; {
	case err != nil:
		return Result{}, err
	case live == nil && mode == intent.Patch:
		return Result{}, needsPatched.Missing(errors.New(`it does not exist, and ownership = "patch" never creates an object. ` +
			`Check its name, add depends_on for what creates it, or use ownership = "adopt"`))
	case live == nil:
		return w.createNew(ctx)
	case kinds.IsTerminating(live) && mode != intent.Patch:
		return Result{}, needsDeletion.Missing(fmt.Errorf("an object of that name is still being deleted, and waits for %s", kinds.HeldUpBy(live)))
	case mode == intent.Create && w.known.KeptUID.Is(kinds.UID(live)):
		return w.resume(ctx, live)
	case mode == intent.Create && ownership.LedgerOf(live).Has(w.Change.Roles().Ours):
		// Terraform does not order this after the destroy of the object's previous address.
		return Result{}, needsDestroy.Missing(existsError(w.Target.Ref))
	case mode == intent.Create:
		return Result{}, existsError(w.Target.Ref)
	}
	result, err := w.join(ctx, live, false)
	if errors.Is(err, errVanished) || errors.Is(err, errRecreated) {
		err = NeedsQuiet.Missing(err)
	}
	return result, err
}

// TryJoin tries out the first write of an adoption or a patch.
func (w *Writer) TryJoin(ctx context.Context, live tree.Object) error {
	_, err := w.join(ctx, live, true)
	return err
}

func (w *Writer) join(ctx context.Context, live tree.Object, dryRun bool) (Result, error) {
	if err := w.Change.CheckPlaceholders(live); err != nil {
		return Result{}, err
	}
	result, err := w.overwrite(ctx, live, dryRun)
	return result, WithRemedy(err, adoptionRemedy)
}

// resume goes on with an object that a destroy of this apply has kept: the
// resource was tainted by a failed wait, or has a new address.
func (w *Writer) resume(ctx context.Context, live tree.Object) (Result, error) {
	result, err := w.overwrite(ctx, live, false)
	if err != nil {
		sent := w.Change.Whole(live)
		err = WithRemedy(err, `With deletion_policy = "keep" it is never replaced. Undo the change, or delete the object yourself.`)
		// Live may hold secrets that only the earlier configuration named.
		return Result{Sent: sent, After: withUID(sent, kinds.UID(live))}, finalError{err}
	}
	return Result{Sent: result.Sent, After: result.After}, nil
}

// A finalError is a failed create whose object state must hold. It hides its
// cause from [Applier.Patiently], since another try would find the object in its way.
type finalError struct{ error }

// checkNeeds holds a write back while an object that it depends on is missing.
func (w *Writer) checkNeeds(ctx context.Context) error {
	ref, needed := w.Target.Kind.Rules.Needs(w.Change.Declared)
	if !needed {
		return nil
	}
	object, err := w.Target.Object.Client.Object(ctx, ref)
	if err != nil {
		return err
	}
	live, err := object.Get(ctx)
	if live != nil || cluster.Reason(err) == cluster.Forbidden {
		return nil
	}
	return cmp.Or(err, needsReferent.Missing(fmt.Errorf(
		"it needs the %s %q, which does not exist in the namespace %q, and the cluster would delete it. Create that first, and refer to it or add depends_on",
		ref.Kind, ref.Name, ref.Namespace)))
}

func (w *Writer) createNew(ctx context.Context) (Result, error) {
	if err := w.Change.CheckPlaceholders(nil); err != nil {
		return Result{}, err
	}
	sent := w.Change.Whole(nil)
	answer, err := w.sendNew(ctx, sent, false)
	switch {
	case cluster.Uncertain(err):
		return w.confirmCreate(ctx, sent, err)
	case IsConflict(err):
		return Result{}, w.nameTaken()
	}
	return Result{Sent: sent, After: answer}, err
}

// nameTaken is the error of a create that someone else has beaten to the name. An adoption tries again.
func (w *Writer) nameTaken() error {
	if w.Change.Policy.Ownership == intent.Adopt {
		return NeedsQuiet.Missing(existsError(w.Target.Ref))
	}
	return existsError(w.Target.Ref)
}

// TryCreate tries out creating the object. If it replaces one of its name, it
// does not ask for what only one object may hold, such as a node port.
func (w *Writer) TryCreate(ctx context.Context, replacing bool) error {
	if err := w.Change.CheckPlaceholders(nil); err != nil {
		return err
	}
	body := w.Change.Whole(nil)
	if replacing {
		body = w.Change.WithoutReserved(body, body)
	}
	_, err := w.sendNew(ctx, body, true)
	return err
}

// IsConflict reports a 409. To a create, either kind means that an object has the name.
func IsConflict(err error) bool {
	reason := cluster.Reason(err)
	return reason == cluster.ObjectConflict || reason == cluster.FieldConflict
}

// sendNew creates by server-side apply. The server ignores a resourceVersion
// when it creates and checks it when it updates, so one that no object has
// turns an apply into a create that cannot overwrite.
func (w *Writer) sendNew(ctx context.Context, body tree.Object, dryRun bool) (tree.Object, error) {
	body = w.Change.ApplyPatch(body)
	kinds.ResourceVersion.Set(body, "1")
	return w.Target.Object.Apply(ctx, body, cluster.WriteOptions{Manager: w.Change.Policy.Manager, DryRun: dryRun})
}

func existsError(ref kinds.Ref) error {
	return errors.New("it already exists, and nothing was changed. " + ImportAdvice(ref))
}

// ImportAdvice says how to manage an object that exists.
func ImportAdvice(ref kinds.Ref) string {
	return fmt.Sprintf(`To manage it here, import it with the ID %q, or set ownership = "adopt". If its resource has a new address, add a moved block.`, ref.ImportID())
}
