package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

func (w *Writer) create(ctx context.Context) (Result, error) {
	if err := w.checkNeeds(ctx); err != nil {
		return Result{}, err
	}
	if w.request.LikelyAbsent && !*w.inDoubt {
		if result, err := w.createNew(ctx); !errors.Is(err, errNameTaken) {
			return result, err
		}
	}
	live, err := w.Target.Object.Get(ctx)
	switch mode := w.Change.Policy.Ownership; {
	case err != nil:
		return Result{}, err
	case live == nil && mode == intent.Patch:
		return Result{}, needsPatched.Missing(errors.New(`it does not exist, and ownership = "patch" never creates an object. ` +
			`Check its name, add depends_on for what creates it, or use ownership = "adopt"`))
	case live == nil && w.request.MustExist:
		return Result{}, ErrVanished
	case live == nil:
		return w.createNew(ctx)
	case kinds.IsTerminating(live) && mode != intent.Patch:
		return Result{}, needsDeletion.Missing(fmt.Errorf("an object of that name is still being deleted, and waits for %s", kinds.HeldUpBy(live)))
	case mode != intent.Patch && w.IsHandedOver(live):
		return w.takeHandover(ctx, live, false)
	case mode == intent.Create && w.steps().Left(kinds.UID(live)):
		return w.resume(ctx, live, keptRemedy, false)
	case mode == intent.Create && ownership.LedgerOf(live).Has(w.Change.Roles().Ours):
		// Terraform does not order this after the destroy of the object's previous address.
		return Result{}, NeedsDestroy.Missing(ExistsError(live))
	case mode == intent.Create:
		return Result{}, ExistsError(live)
	}
	result, err := w.join(ctx, live, false)
	if errors.Is(err, ErrVanished) || errors.Is(err, errRecreated) {
		err = NeedsQuiet.Missing(err)
	}
	return result, err
}

// checkNamespace keeps a new object out of the default namespace where that is probably not meant. One
// that state has there already may be made again, since its replacement would otherwise end halfway.
func (w *Writer) checkNamespace() error {
	metadata, isKnown := w.request.Config.Manifest["metadata"].(tree.Object)
	if w.request.Prior != nil || !w.Target.Kind.Namespaced || !isKnown || !tree.IsZero(metadata["namespace"]) ||
		w.steps().Has(func(step run.Step) bool { return step.UID != "" }) {
		return nil
	}
	return w.Target.Object.Client.CheckDefaultNamespace()
}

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
	w.triedNote(ctx).Remove()
	sent := w.Change.Whole(nil)
	answer, err := w.sendNew(ctx, sent, false)
	switch {
	case cluster.Uncertain(err):
		return lostAnswer{w}.confirmCreate(ctx, sent, err)
	case IsConflict(err):
		return Result{}, w.nameTaken()
	}
	return Result{Sent: sent, After: answer}, err
}

var errNameTaken = errors.New("it already exists")

// nameTaken is the error of a create that someone else has beaten to the name. An adoption tries again.
func (w *Writer) nameTaken() error {
	err := ExistsError(w.Target.Ref.Stub())
	if w.Change.Policy.Ownership == intent.Adopt {
		return NeedsQuiet.Missing(err)
	}
	return err
}

// TryCreate tries out creating the object. If that replaces an object of the same name, the dry run
// leaves out values that the old object still holds, such as a node port.
func (w *Writer) TryCreate(ctx context.Context, replacing bool) error {
	if err := w.Change.CheckPlaceholders(nil); err != nil {
		return err
	}
	if !replacing {
		return w.tryNew(ctx)
	}
	body := w.Change.Whole(nil)
	// An apply would be judged as an update of the old object.
	_, err := w.Target.Object.TryCreate(ctx, w.Target.Kind.Sendable(w.Target.Kind.Rules.WithoutReserved(body, body)))
	if cluster.Reason(err) == cluster.Forbidden {
		_, err = w.sendNew(ctx, w.Target.Kind.Rules.WithoutReserved(body, body), true)
	}
	return err
}

// TryElsewhere asks whether the object is invalid in itself, by a dry run in the
// default namespace. It serves while the object's own namespace does not exist.
func (w *Writer) TryElsewhere(ctx context.Context) error {
	elsewhere, body := w.Target.Object, w.Target.Kind.Sendable(w.Change.Whole(nil))
	elsewhere.Ref.Namespace = kinds.DefaultNamespace
	kinds.NamespacePath.Set(body, kinds.DefaultNamespace)
	// That namespace's warnings, such as those of its pod security level, are not about ours.
	if _, err := elsewhere.TryCreate(report.Muted(ctx), body); cluster.Reason(err) == cluster.Invalid {
		return err
	}
	return nil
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
	patch, options := w.Change.ApplyPatch(body), cluster.WriteOptions{Manager: w.Change.Policy.Manager, DryRun: dryRun}
	kinds.ResourceVersion.Set(patch, "1")
	answer, err := w.Target.Object.Apply(ctx, patch, options)
	if cluster.Reason(err) != cluster.VersionOnCreate {
		return answer, err
	}
	// An aggregated API may not ignore it. A plain create cannot overwrite either.
	if answer, err = w.Target.Object.Create(ctx, w.Change.ApplyPatch(body), options); err != nil || dryRun {
		return answer, err
	}
	return w.asApplied(ctx, body, answer), nil
}

// asApplied records a created object's fields as applied, so that a later apply
// removes those that it drops. If that fails, the next write claims them instead.
func (w *Writer) asApplied(ctx context.Context, body, created tree.Object) tree.Object {
	applied, err := write{writer: w}.send(ctx, body, created, false)
	if err != nil {
		return created
	}
	roles := ownership.Roles{Manager: w.Change.Policy.Manager}
	ledger := ownership.LedgerOf(applied).Without(func(e ownership.Entry) bool { return e.Manager() == roles.Manager && !roles.Ours(e) })
	if tidied, err := (write{writer: w}).setLedger(ctx, applied, ledger); err == nil {
		return tidied
	}
	return applied
}

// ExistsError refuses to create an object whose name is taken by live.
func ExistsError(live tree.Object) error {
	if bundle := ownership.StampOf(live).Bundle(); bundle != "" {
		return fmt.Errorf(`it already exists and belongs to the bundle %q, so nothing was changed. Remove it there, or set ownership = "adopt" to take it over`, bundle)
	}
	return fmt.Errorf("%w, and nothing was changed. %s", errNameTaken, ImportAdvice(kinds.RefOf(live)))
}

// ImportAdvice says how to manage an object that exists.
func ImportAdvice(ref kinds.Ref) string {
	return fmt.Sprintf(`To manage it here, import it with the ID %q, or set ownership = "adopt". If its resource has a new address, add a moved block.`, ref.ImportID())
}
