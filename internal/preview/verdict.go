package preview

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/target"
	"terraform-provider-kubernetes/morph"
)

// Terraform shows only the first of the warnings that share a summary. So a
// summary names its object, unless a hundred objects may have the one cause.

// UnlessCurable turns into a warning what the same apply could still cure, and returns the rest.
func (p Previewer) UnlessCurable(ctx context.Context, err error, ref kinds.Ref) error {
	reason, definition := cluster.Reason(err), p.Applier.Run.Definition(ref)
	_, isMisfit := errors.AsType[morph.Misfits](err)
	switch {
	case err == nil || errors.Is(err, target.ErrClusterUnknown) || reason == cluster.NoNamespace || reason == cluster.NoAccount:
		return nil
	case definition.Pending && (isMisfit || reason == cluster.NoKind || reason == cluster.Invalid):
		return nil
	case !p.Applier.MayPassLater(err, ref) && !isRefusal(err):
		return apply.InServersWords(err)
	}
	summary := "The cluster does not accept " + report.Subject(ctx) + " yet"
	switch reason {
	case cluster.NoKind:
		summary = "The cluster does not serve " + ref.Kind + " yet"
	case cluster.Forbidden:
		summary = "These credentials cannot try the change out"
	}
	report.Warn(ctx, report.Warning{
		Summary: summary,
		Detail: fmt.Sprintf("%s: %s\n\nThe apply will fail unless that has changed by then, as it may through other resources of this plan.",
			report.Subject(ctx), report.Sentence(err.Error())),
	})
	return nil
}

// isRefusal reports whether admission or authorization said no to a dry run.
func isRefusal(err error) bool {
	dryRun, isDryRun := errors.AsType[dryRunError](err)
	reason := cluster.Reason(dryRun.error)
	return isDryRun && (reason == cluster.Refused || reason == cluster.Forbidden || reason == cluster.Absent)
}
