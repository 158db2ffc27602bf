package preview

import (
	"context"
	"slices"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// WarnOfTakeover names the live fields that a create changes, since Terraform shows only a new resource.
func WarnOfTakeover(ctx context.Context, ref kinds.Ref, fields []string) {
	if len(fields) > 0 {
		report.Warn(ctx, report.Warning{Summary: ref.String() + " exists, and will be changed", Detail: "The apply changes these fields of the live object:\n" + listOf(fields)})
	}
}

// warnOfMove names the live fields that a move from another provider changes. Terraform's diff cannot,
// since the manifest in state is only a guess at the old configuration.
func warnOfMove(ctx context.Context, w *apply.Writer, dryRun apply.Result) {
	if !w.Change.StartsFromGuess() {
		return
	}
	if fields := ChangedFields(w.Change, dryRun.Before, dryRun.After); len(fields) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: w.Target.Ref.String() + " differs from its new manifest",
			Detail:  "The apply does more than take it over. It changes these fields of the live object:\n" + listOf(fields),
		})
	}
}

// bookkeeping changes in every takeover.
var bookkeeping = slices.Concat(kinds.ServerSet, tree.Paths{kinds.Status, kinds.StampPath, kinds.UnfinishedPath, kinds.LastApplied})

// ChangedFields names the fields of a live object that a write changes. The change is nil if the manifest
// could not be fitted, and the answer if there was no dry run.
func ChangedFields(change *intent.Change, live, answer tree.Object) []string {
	if change == nil {
		return nil
	}
	var paths tree.Paths
	if schema := change.Kind.Schema; answer != nil {
		for _, changed := range drift.Changes(withoutBookkeeping(live), withoutBookkeeping(answer), schema) {
			paths = append(paths, changed.Path)
		}
	} else {
		for _, difference := range drift.Compare(withoutBookkeeping(change.Whole(live)), live, schema) {
			if difference.Declared != nil && (difference.Live != nil || !tree.IsZero(difference.Declared)) {
				paths = append(paths, difference.Path)
			}
		}
	}
	fields := make([]string, len(paths))
	for i, path := range paths {
		fields[i] = path.String()
	}
	return fields
}

func withoutBookkeeping(object tree.Object) tree.Object {
	object = tree.Copy(object)
	bookkeeping.Delete(object)
	kinds.DropEmptyAnnotations(object)
	return object
}
