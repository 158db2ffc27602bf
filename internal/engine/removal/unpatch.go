package removal

import (
	"context"
	"errors"
	"fmt"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// An unpatching removes the fields of a patch by applying fewer of them.
type unpatching struct {
	target target.Target
	roles  ownership.Roles
	live   ownership.Document
}

// unpatch removes a patch's fields. Those that the server requires stay in the object, with no
// manager.
func unpatch(ctx context.Context, t target.Target, request Request, live tree.Object) error {
	mask.ConcealFreeText(ctx, live)
	report.Conceal(ctx, request.Writing.Secrets(t.Kind, live)...)
	report.Conceal(ctx, morph.Resolve(request.Baseline.WriteOnly, t.Kind.Schema, live))
	for _, manager := range append([]string{request.Writing.Manager}, request.Baseline.OtherNames...) {
		err := unpatching{target: t, roles: ownership.Roles{Manager: manager}, live: intent.Document(t.Kind, live)}.remove(ctx)
		if cluster.Reason(err) == cluster.StaleEntries {
			err = apply.Repair(ctx, t.Object, live, err)
		}
		if apply.IsConflict(err) || errors.Is(err, apply.ErrRepaired) {
			return apply.NeedsQuiet.Missing(err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u unpatching) remove(ctx context.Context) error {
	_, refusal := u.keepOnly(ctx, fieldpath.NewSet(), false)
	if cluster.Reason(refusal) != cluster.Invalid {
		return refusal
	}
	kept, err := u.indispensable(ctx)
	if err != nil {
		return err
	}
	answer, err := u.keepOnly(ctx, kept, false)
	if err != nil {
		return err
	}
	report.Warn(ctx, report.Warning{
		Summary: u.target.Ref.String() + " keeps some patched fields",
		Detail: fmt.Sprintf("The cluster refuses to remove %s, so the patched value stays. Set the value that you want there.",
			intent.Document(u.target.Kind, answer).Leaves(kept)),
	})
	_, err = u.target.Object.SetManagedFields(ctx, answer, ownership.LedgerOf(answer).Without(u.roles.Ours).Entries(), u.roles.Manager)
	return err
}

// indispensable finds the fields that must stay. It tries a dry run without each field in turn, the
// outermost first.
func (u unpatching) indispensable(ctx context.Context) (*fieldpath.Set, error) {
	kept := ownership.LedgerOf(u.live.Root).Held(u.roles.Ours)
	for _, field := range ownership.Members(kept) {
		path, _ := u.live.Locate(field)
		if !kept.Has(field) || u.live.Schema.IsMergeKey(path) {
			continue
		}
		fewer := kept.RecursiveDifference(fieldpath.NewSet(field))
		if _, err := u.keepOnly(ctx, fewer, true); err == nil {
			kept = fewer
		} else if cluster.Reason(err) != cluster.Invalid {
			return nil, err
		}
	}
	return kept, nil
}

func (u unpatching) keepOnly(ctx context.Context, fields *fieldpath.Set, dryRun bool) (tree.Object, error) {
	body := morph.Merge(u.live.Extract(fields), u.target.Ref.Stub(), u.live.Schema)
	kinds.UIDPath.Set(body, kinds.UID(u.live.Root))
	return u.target.Object.Apply(ctx, body, cluster.WriteOptions{Manager: u.roles.Manager, DryRun: dryRun})
}
