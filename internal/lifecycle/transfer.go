package lifecycle

import (
	"context"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// transferFields makes ours the fields that the coming apply is to take over or
// remove. It returns the new ledger and the object; a dry run only works out the ledger.
func (a attempt) transferFields(ctx context.Context, live tree.Object) (ownership.Ledger, tree.Object, error) {
	ledger := ownership.LedgerOf(live)
	transfer := ownership.Transfer{Claimed: a.claimed(live, ledger), Released: a.released(ctx, live, ledger), APIVersion: a.Ref.APIVersion}
	if transfer.Claimed.Empty() && transfer.Released.Empty() {
		return ledger, live, nil
	}
	ledger, err := ledger.After(transfer, a.roles())
	if err != nil || a.dryRun {
		return ledger, live, err
	}
	live, err = a.SetManagedFields(ctx, live, ledger.Entries(), a.config.Manager)
	return ledger, live, err
}

func (a attempt) claimed(live tree.Object, ledger ownership.Ledger) *fieldpath.Set {
	roles := a.roles()
	yielded, claimed := ledger.Held(roles.Yields), fieldpath.NewSet()
	if a.leftovers != nil {
		claimed = a.leftovers.Union(ownership.Within(yielded, a.leftovers))
	}
	if yielded.Empty() {
		return claimed
	}
	after := a.document(morph.Merge(a.declared, a.outline(), a.kind.Schema))
	if a.takesOver() {
		claimed = claimed.Union(ownership.Filter(yielded, after.Holds))
	}
	if a.isRenamed() {
		claimed = claimed.Union(ledger.Held(ownership.Roles{Manager: a.prior.Manager}.Ours))
	}
	if a.prior != nil && !a.narrowsToPatch() {
		before := a.document(morph.Merge(a.before, a.prior.Memory.WriteOnly, a.kind.Schema))
		claimed = claimed.Union(ownership.Dropped(yielded, before, after))
	}
	return claimed.Union(a.stillManual(after.Root, live))
}

// stillManual spares an edit that a controller has come to share since the plan.
func (a attempt) stillManual(declared, live tree.Object) *fieldpath.Set {
	manual, reverted := fieldpath.NewSet(), a.reverted()
	if reverted.Empty() {
		return manual
	}
	for _, fields := range a.survey(a.config.Settings, declared, live, a.roles()).ManualEdits() {
		manual = manual.Union(ownership.Within(fields, reverted))
	}
	return manual
}

// released returns the defaults that the server credited to whoever created an
// adopted object, and that would otherwise pass for edits by hand. They are the
// undeclared fields that the manifest alone would bring about too.
func (a attempt) released(ctx context.Context, live tree.Object, ledger ownership.Ledger) *fieldpath.Set {
	if !a.takesOver() || a.dryRun {
		return fieldpath.NewSet()
	}
	alone, err := a.tryAlone(ctx, live)
	if err != nil {
		// Without that answer, a default is reported like an edit. Nothing is lost.
		return fieldpath.NewSet()
	}
	document, declared := a.document(live), a.document(a.declared)
	return ownership.Filter(ledger.Held(a.roles().Yields), func(field fieldpath.Path) bool {
		path, found := document.Locate(field)
		return found && !declared.Holds(field) && tree.Equal(path.Get(live), a.kind.Schema.Lookup(path, live, alone))
	})
}

// tryAlone asks what the object would be if the configuration were all of it.
func (c *change) tryAlone(ctx context.Context, live tree.Object) (tree.Object, error) {
	body := c.kind.Sendable(c.whole(live))
	for try := 1; ; try++ {
		// A custom resource cannot be overwritten without its version.
		resourceVersion.Set(body, resourceVersion.Get(live))
		answer, err := c.TryOverwrite(ctx, body)
		if cluster.Reason(err) != cluster.ObjectConflict || try == mostTries {
			return answer, err
		}
		if live, err = c.reread(ctx, kinds.UID(live)); err != nil {
			return nil, err
		}
	}
}
