package preview

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/crd"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Assess tries the change of a CRD on its live objects, as this run will leave them. It does nothing for any other kind.
func (p Previewer) Assess(ctx context.Context, w *apply.Writer, live tree.Object, allowsLoss bool) error {
	if w.Target.Kind.Rules.Defines == nil {
		return nil
	}
	planned, steps := w.Change.Whole(live), p.Applier.Run.Steps
	if w.Change.Policy.Ownership == intent.Patch {
		planned = morph.Merge(live, planned, w.Target.Kind.Schema)
	}
	impact, err := crd.Assess(ctx, w.Target.Object.Client, crd.Upgrade{
		Live: live, Planned: planned, Manager: intent.DefaultManager,
		Rewritten: func(identity kinds.Identity) tree.Object { return steps(identity).Rewrite() },
		Deleted:   func(identity kinds.Identity) bool { return steps(identity).Deleted() },
	})
	if err != nil {
		return err
	}
	if p.Strict && len(impact.Obstacles) > 0 {
		return errors.New(impact.Obstacles[0].Detail)
	}
	if impact.Warn(ctx); allowsLoss {
		return nil
	}
	return removal.Loss{What: strings.TrimSpace(impact.Loss + " " + impact.Unchecked)}.Refusal()
}

// AgainstPlanned checks an object against the CRD that this run will write, if
// there is one. An unknown field or a wrong type is an error. All else is a
// warning, since a mutating webhook may yet cure it.
func (p Previewer) AgainstPlanned(ctx context.Context, config intent.Config) error {
	ref := kinds.RefOf(config.Manifest)
	planned, version := p.Applier.Run.Definition(ref).Planned, ref.GroupVersionKind().Version
	if planned == nil {
		return nil
	}
	if !planned.Serves(version) {
		report.About(ctx, ref.String())
		return &report.Fault{Path: tree.At("apiVersion"), Message: fmt.Sprintf(
			"the CRD as this plan will write it does not serve %s in %s. Use one of the versions that it serves", ref.Kind, version)}
	}
	kind, isKnown := planned.Kind(version)
	if !isKnown {
		return nil
	}
	report.About(ctx, ref.Scoped(kind.Namespaced).String())
	change, err := intent.NewChange(kind, config, nil)
	if misfits, isMisfit := errors.AsType[morph.Misfits](err); isMisfit {
		return &report.Noted{Err: errors.Join(misfits.Unwrap()...), Note: "The object was checked against its CRD as this plan will write it."}
	}
	if err != nil || config.Policy.Ownership == intent.Patch {
		return err
	}
	write := crd.Apply{Manifest: change.Whole(nil), Manager: config.Policy.Manager}
	warnOfFaults(ctx, planned.Validate(ctx, p.Applier.Cluster, write))
	return nil
}

func warnOfFaults(ctx context.Context, faults []*report.Fault) {
	var lines []string
	for _, fault := range faults {
		lines = append(lines, "  "+fault.Error())
	}
	if len(lines) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: report.Subject(ctx) + " breaks the rules of its planned CRD",
			Detail:  strings.Join(lines, "\n") + "\n\nThe apply will fail, unless a webhook or another writer supplies what is wrong or missing.",
		})
	}
}
