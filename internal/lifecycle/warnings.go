package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/morph"
)

// Terraform shows only the first of the warnings that share a summary. So a
// summary names its object, unless a hundred objects may have the one cause.

// unlessCurable turns into a warning what the same apply could still cure, and returns the rest.
func (e *Engine) unlessCurable(ctx context.Context, err error, ref kinds.Ref) error {
	reason, definition := cluster.Reason(err), e.run.definition(ref)
	_, isMisfit := errors.AsType[morph.Misfits](err)
	_, isGap := e.gapIn(err, ref)
	switch {
	case err == nil || errors.Is(err, ErrClusterUnknown) || reason == cluster.NoNamespace || reason == cluster.NoAccount:
		return nil
	case definition.pending && (isMisfit || reason == cluster.NoKind || reason == cluster.Invalid):
		return nil
	case !isGap && !isRefusal(err):
		return inServersWords(err)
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

// warnOfReplacement says why, since neither CLI can point at a field inside a dynamic value.
func warnOfReplacement(ctx context.Context, ref kinds.Ref, why string) {
	report.Warn(ctx, report.Warning{Summary: ref.String() + " will be replaced", Detail: why})
}
