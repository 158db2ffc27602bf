package crd

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	// rewriter is the field manager of a rewrite. It differs from any that a user
	// has, so that its entries can always be removed.
	rewriter = "Terraform-migration"
	// mostTries bounds the tries of a write that others keep getting ahead of.
	mostTries = 8
)

// A rewrite has the server store an object anew with the same values, and moves
// its entries in the stale API versions to that of the handle.
type rewrite struct {
	object cluster.Object
	stale  []string
}

func (r rewrite) isStale(entry ownership.Entry) bool {
	return slices.Contains(r.stale, apiVersionOf(entry)) || isRewriters(entry)
}

func isRewriters(entry ownership.Entry) bool { return entry.Manager() == rewriter }

// run returns nil if the object is gone.
func (r rewrite) run(ctx context.Context, live tree.Object) (tree.Object, error) {
	write := func(live tree.Object) (tree.Object, error) {
		ledger, err := r.ledger(ctx, live)
		if err != nil {
			return nil, err
		}
		return r.object.SetManagedFields(ctx, live, ledger.Entries(), rewriter)
	}
	written, err := onLatest(ctx, r.object, live, write)
	if err != nil || !ownership.LedgerOf(written).Has(isRewriters) {
		return written, err
	}
	// The server has credited the write with the new version's defaults. Whoever
	// sets one of those fields later would meet a conflict.
	return onLatest(ctx, r.object, written, write)
}

// ledger leaves the entries in other versions alone if it can. The server
// silently discards a ledger with an entry to whose version it cannot convert
// the object, so a dry run has to show that it takes this one.
func (r rewrite) ledger(ctx context.Context, live tree.Object) (ownership.Ledger, error) {
	target := r.object.Ref.APIVersion
	ledger, err := moved(ownership.LedgerOf(live).Without(isRewriters), r.isStale, target)
	if err != nil || len(foreignVersions(ledger, target)) == 0 {
		return ledger, err
	}
	tried, err := r.object.TryManagedFields(ctx, live, ledger.Entries(), rewriter)
	if taken := ownership.LedgerOf(tried).Without(isRewriters); err != nil || len(taken) > 0 && !taken.Has(r.isStale) {
		return ledger, err
	}
	return moved(ledger, func(ownership.Entry) bool { return true }, target)
}

// moved returns a ledger with the matching entries in another API version. A
// manager has one entry of updates per version, so two of them can become one.
func moved(ledger ownership.Ledger, match func(ownership.Entry) bool, apiVersion string) (ownership.Ledger, error) {
	var after ownership.Ledger
	for _, entry := range ledger {
		if entry = maps.Clone(entry); match(entry) {
			entry["apiVersion"] = apiVersion
		}
		at := slices.IndexFunc(after, func(other ownership.Entry) bool { return sameWriter(entry, other) })
		if at < 0 {
			after = append(after, entry)
			continue
		}
		fields, err := ownership.EncodeSet(after[at].Fields().Union(entry.Fields()))
		if err != nil {
			return nil, err
		}
		// The server sorts entries by time, so this one is the later.
		entry["fieldsV1"], after[at] = fields, entry
	}
	return after, nil
}

func sameWriter(a, b ownership.Entry) bool {
	return !slices.ContainsFunc([]string{"manager", "operation", "subresource", "apiVersion"}, func(key string) bool { return a[key] != b[key] })
}

// onLatest makes a write that holds only for the object as it was read, and
// reads it again as long as others get ahead. It returns nil if the object is gone.
func onLatest(ctx context.Context, object cluster.Object, live tree.Object, write func(live tree.Object) (tree.Object, error)) (tree.Object, error) {
	for tries, pacer := 1, cluster.NewPacer(); live != nil; tries++ {
		written, err := write(live)
		if cluster.Reason(err) == cluster.Absent {
			break
		}
		if cluster.Reason(err) != cluster.ObjectConflict || tries == mostTries || !pacer.Pause(ctx) {
			return written, err
		}
		if live, err = object.Get(ctx); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// foreignVersions returns the API versions in a ledger, but for the given one.
func foreignVersions(ledger ownership.Ledger, apiVersion string) []string {
	var foreign []string
	for _, entry := range ledger {
		if other := apiVersionOf(entry); other != apiVersion && !slices.Contains(foreign, other) {
			foreign = append(foreign, other)
		}
	}
	return foreign
}

func apiVersionOf(entry ownership.Entry) string { return tree.Text(tree.Object(entry), "apiVersion") }
