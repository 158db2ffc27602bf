package lifecycle

import (
	"context"
	"fmt"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// An unpatching removes the fields of a patch by applying fewer of them.
type unpatching struct {
	target
	roles ownership.Roles
	live  tree.Object
}

// unpatch removes a patch's fields. Those that the object cannot be without stay, and become nobody's.
func (t target) unpatch(ctx context.Context, prior Resource, live tree.Object) error {
	t.conceal(ctx, prior.Settings, live)
	report.Conceal(ctx, morph.Resolve(prior.Memory.WriteOnly, t.kind.Schema, live))
	for _, manager := range append([]string{prior.Manager}, prior.Memory.OtherNames...) {
		err := unpatching{target: t, roles: ownership.Roles{Manager: manager}, live: live}.remove(ctx)
		if isConflict(err) {
			return gap{error: err, patience: briefly, fixed: true}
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
		Summary: u.Ref.String() + " keeps some patched fields",
		Detail: fmt.Sprintf("It cannot be without %s, so the patched value stays. Set the value that you want there.",
			u.document(answer).Leaves(kept)),
	})
	_, err = u.SetManagedFields(ctx, answer, ownership.LedgerOf(answer).Without(u.roles.Ours).Entries(), u.roles.Manager)
	return err
}

// indispensable finds the fields that must stay by trying each without, the outermost first.
func (u unpatching) indispensable(ctx context.Context) (*fieldpath.Set, error) {
	kept := ownership.LedgerOf(u.live).Held(u.roles.Ours)
	for _, field := range ownership.Members(kept) {
		path, _ := u.document(u.live).Locate(field)
		if !kept.Has(field) || u.kind.Schema.IsMergeKey(path) {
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
	body := morph.Merge(u.document(u.live).Extract(fields), u.Ref.Stub(), u.kind.Schema)
	kinds.UIDPath.Set(body, kinds.UID(u.live))
	return u.Apply(ctx, body, cluster.WriteOptions{Manager: u.roles.Manager, DryRun: dryRun})
}
