package apply

import (
	"context"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// A transferError is the failure of a write before its body was sent.
type transferError struct{ error }

func (e transferError) Unwrap() error { return e.error }

// sendAfterTransfer writes the draft's managedFields, and then its body.
func (w write) sendAfterTransfer(ctx context.Context, draft intent.Draft, live tree.Object) (tree.Object, error) {
	if managers := w.writer.Change.InOtherShape(live); len(managers) > 0 {
		return w.convertEntries(ctx, managers, draft.Body, live)
	}
	return w.transferAndSend(ctx, draft, live)
}

func (w write) transferAndSend(ctx context.Context, draft intent.Draft, live tree.Object) (tree.Object, error) {
	transferred, err := w.setLedger(ctx, live, draft.Ledger)
	if err != nil {
		return nil, transferError{err}
	}
	answer, err := w.sendYielding(ctx, draft.Body, transferred)
	if err != nil && !cluster.Uncertain(err) {
		w.undoTransfer(ctx, live, transferred)
	}
	return answer, err
}

// convertEntries has the server record the fields of our managers in the version
// that we write, by applying the body as each. The transfer is then drafted anew.
func (w write) convertEntries(ctx context.Context, managers []string, body, live tree.Object) (tree.Object, error) {
	for _, w.as = range managers {
		var err error
		if live, err = w.sendYielding(ctx, body, live); err != nil {
			return nil, err
		}
		*w.writer.inDoubt = true
	}
	w.as = ""
	draft, err := w.writer.Change.Draft(live, w.approach)
	if err != nil {
		return nil, err
	}
	return w.transferAndSend(ctx, draft, live)
}

func (w write) setLedger(ctx context.Context, live tree.Object, ledger ownership.Ledger) (tree.Object, error) {
	return w.writer.Target.Object.SetManagedFields(ctx, live, ledger.Entries(), w.writer.Change.Policy.Manager)
}

// undoTransfer gives the fields back to their managers after a refused write. Otherwise a later write
// would remove them, without any plan having shown that.
func (w write) undoTransfer(ctx context.Context, original, transferred tree.Object) {
	if _, err := w.setLedger(ctx, transferred, ownership.LedgerOf(original)); err != nil {
		*w.writer.inDoubt = true
		report.Progress(ctx, "Could not give the transferred fields back: "+err.Error())
	}
}

// tryAfterTransfer is the dry run of sendAfterTransfer. Only an apply finds conflicts, so it begins with one.
func (w write) tryAfterTransfer(ctx context.Context, draft intent.Draft, live tree.Object) (tree.Object, error) {
	c, claimed := w.writer.Change, draft.Transfer.Claimed
	// Without the transfer, only sending the disowned fields keeps them.
	body := morph.Merge(draft.Body, c.Document(live).Extract(draft.Transfer.Disowned), c.Kind.Schema)
	answer, err := w.sendYielding(ctx, body, live)
	removesNothing := ownership.Filter(claimed, c.Document(body).Holds).Equals(claimed)
	if removesNothing || err != nil && !cluster.Unprocessable(err) {
		return answer, err
	}
	if simulated, refusal := w.simulate(ctx, draft, live); cluster.Reason(refusal) != cluster.Forbidden {
		return simulated, refusal
	}
	return answer, err
}

// simulate tries out a transfer and the apply that follows it. A dry run of that apply alone would not
// remove the transferred fields. So it works out the object that the two would leave, and tries that
// as an overwrite.
func (w write) simulate(ctx context.Context, draft intent.Draft, live tree.Object) (tree.Object, error) {
	c := w.writer.Change
	pruned := c.Document(live).Pruned(draft.Ledger, c.Roles(), c.Document(draft.Body))
	answer, err := w.writer.Target.Object.TryOverwrite(ctx, morph.Merge(pruned, c.Kind.Sendable(draft.Body), c.Kind.Schema))
	if err == nil {
		// An overwrite, unlike an apply, is credited with the defaults that it brings about.
		kinds.ManagedFields.Set(answer, draft.Ledger.Entries())
	}
	return answer, err
}
