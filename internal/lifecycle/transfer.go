package lifecycle

import (
	"context"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// transfer returns the fields that must change hands for the coming apply to take them over or remove them.
func (a attempt) transfer(ctx context.Context, live tree.Object) ownership.Transfer {
	ledger := ownership.LedgerOf(live)
	return ownership.Transfer{Claimed: a.claimed(live, ledger), Released: a.released(ctx, live, ledger), APIVersion: a.Ref.APIVersion}
}

func (a attempt) claimed(live tree.Object, ledger ownership.Ledger) *fieldpath.Set {
	yielded, claimed := ledger.Held(a.roles().Yields), fieldpath.NewSet()
	if a.leftovers != nil {
		claimed = a.leftovers.Union(ownership.Within(yielded, a.leftovers))
	}
	if yielded.Empty() {
		return claimed
	}
	after := a.document(a.withOutline(a.declared))
	if a.takesOver() {
		claimed = claimed.Union(ownership.Filter(yielded, after.Holds))
	}
	for _, name := range a.formerNames() {
		claimed = claimed.Union(ledger.Held(ownership.Roles{Manager: name}.Ours))
	}
	// What a patch shares, it shares with the object's owner.
	if a.prior != nil && a.config.Ownership != Patch {
		if a.keepInherited {
			yielded = yielded.Difference(ledger.Held(ownership.Inherited))
		}
		before := a.document(morph.Merge(a.before, a.prior.Memory.WriteOnly, a.kind.Schema))
		claimed = claimed.Union(ownership.Dropped(yielded, before, after, a.takesOver()))
	}
	return claimed.Union(a.stillManual(after.Root, live))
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

// A transferError is the failure of a write before its body was sent.
type transferError struct{ error }

func (e transferError) Unwrap() error { return e.error }

// sendAfter writes a new ledger, and then the body.
func (a attempt) sendAfter(ctx context.Context, x exchange, ledger ownership.Ledger) (tree.Object, error) {
	transferred, err := a.SetManagedFields(ctx, x.live, ledger.Entries(), a.config.Manager)
	if err != nil {
		return nil, transferError{err}
	}
	answer, err := a.sendYielding(ctx, x.sent, transferred)
	if err != nil && !cluster.Uncertain(err) {
		a.undoTransfer(ctx, x.live, transferred)
	}
	return answer, err
}

// tryAfter is the dry run of sendAfter. Only an apply finds conflicts, so it begins with one.
func (a attempt) tryAfter(ctx context.Context, transfer ownership.Transfer, x exchange, ledger ownership.Ledger) (tree.Object, error) {
	answer, err := a.sendYielding(ctx, x.sent, x.live)
	removesNothing := ownership.Filter(transfer.Claimed, a.document(x.sent).Holds).Equals(transfer.Claimed)
	if removesNothing || err != nil && !cluster.Unprocessable(err) {
		return answer, err
	}
	if simulated, refusal := a.simulate(ctx, x, ledger); cluster.Reason(refusal) != cluster.Forbidden {
		return simulated, refusal
	}
	return answer, err
}

// simulate stands in for the dry run of an apply that follows a transfer, which
// would not remove the transferred fields. It overwrites the object with what the two would leave.
func (a attempt) simulate(ctx context.Context, x exchange, ledger ownership.Ledger) (tree.Object, error) {
	pruned := a.document(x.live).Pruned(ledger, a.roles(), a.document(x.sent))
	answer, err := a.TryOverwrite(ctx, morph.Merge(pruned, a.kind.Sendable(x.sent), a.kind.Schema))
	if err == nil {
		// An overwrite, unlike an apply, is credited with the defaults that it brings about.
		kinds.ManagedFields.Set(answer, ledger.Entries())
	}
	return answer, err
}

// undoTransfer gives the fields back after a refused write, or a later one would remove them unannounced.
func (a attempt) undoTransfer(ctx context.Context, original, transferred tree.Object) {
	if _, err := a.SetManagedFields(ctx, transferred, ownership.LedgerOf(original).Entries(), a.config.Manager); err != nil {
		a.history().inDoubt.Store(true)
		report.Progress(ctx, "Could not give the transferred fields back: "+err.Error())
	}
}
