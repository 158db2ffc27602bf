package preview

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/target"
	"terraform-provider-kubernetes/morph"
)

// Terraform shows only the first of the warnings that share a summary. So a summary usually names its
// object. It does not where one cause, such as a missing CRD, may affect a hundred objects.

// UnlessCurable returns an error as it is, unless another resource of the same apply could still
// remove its cause. In that case it warns and returns nil.
func (p Previewer) UnlessCurable(ctx context.Context, err error, ref kinds.Ref) error {
	reason := cluster.Reason(err)
	if exists, isTaken := errors.AsType[*ExistsError](err); isTaken {
		return p.warnOfExisting(ctx, exists)
	}
	switch {
	case err == nil || p.isExpected(err, ref):
		return nil
	case !p.Applier.MayPassLater(err, ref) && !isRefusal(err):
		return apply.InServersWords(err)
	case p.Strict && reason != cluster.Forbidden && !p.isCurePlanned(reason):
		return &report.Noted{Err: err, Note: strictNote}
	}
	summary := "The cluster does not accept " + report.Subject(ctx) + " yet"
	outlook := "The apply will fail unless that has changed by then, as it may through other resources of this plan."
	switch reason {
	case cluster.NoKind:
		summary = "The cluster does not serve " + ref.Kind + " yet"
	case cluster.Forbidden:
		summary, outlook = "These credentials cannot try the change out", "The apply will fail if its credentials lack that right too."
	}
	report.Warn(ctx, report.Warning{Summary: summary, Detail: fmt.Sprintf("%s: %s\n\n%s", report.Subject(ctx), report.Sentence(err.Error()), outlook)})
	return nil
}

const strictNote = "This is an error because strict_plans is set. If another resource removes the cause, name that resource in depends_on."

// isExpected reports whether an error says nothing about the change itself.
func (p Previewer) isExpected(err error, ref kinds.Ref) bool {
	reason, definition := cluster.Reason(err), p.Applier.Run.Definition(ref)
	_, isMisfit := errors.AsType[morph.Misfits](err)
	outdated := isMisfit || reason == cluster.NoKind || reason == cluster.NoField || reason == cluster.Invalid
	return errors.Is(err, target.ErrClusterUnknown) || reason == cluster.NoNamespace || reason == cluster.NoAccount || reason == cluster.StaleEntries ||
		outdated && (definition.Pending || definition.IsFresh())
}

func (p Previewer) isCurePlanned(reason cluster.Failure) bool {
	return (reason == cluster.Refused || reason == cluster.WebhookDown) && p.Applier.Run.AdmissionPlanned.Load()
}

// UnlessReplaceable is [Previewer.UnlessCurable] for the successor of an object
// that is deleted first. What is known to fail is an error, so that nothing is deleted.
func (p Previewer) UnlessReplaceable(ctx context.Context, err error, ref kinds.Ref) error {
	absence, notServed := errors.AsType[*cluster.NotServedError](err)
	isNearMiss := notServed && len(absence.Near)+len(absence.Served) > 0
	_, isMisfit := errors.AsType[morph.Misfits](err)
	isRefused := cluster.Reason(err) == cluster.Refused && !p.isCurePlanned(cluster.Refused)
	exists, isTaken := errors.AsType[*ExistsError](err)
	if (isNearMiss || isMisfit || isRefused || isTaken && !exists.mayBeLeaving()) && !p.isExpected(err, ref) {
		return &report.Noted{Err: err, Note: "The object that it replaces is not deleted."}
	}
	return p.UnlessCurable(ctx, err, ref)
}

// mayBeLeaving reports whether the object may be that of a resource that the
// same plan destroys. Terraform can plan the two in either order.
func (e *ExistsError) mayBeLeaving() bool {
	return e.Live == nil || kinds.IsTerminating(e.Live) || intent.WrittenByTerraform(e.Live, e.Manager)
}

func (p Previewer) warnOfExisting(ctx context.Context, exists *ExistsError) error {
	outlook := "the apply will fail while it does."
	switch {
	case exists.mayBeLeaving():
		outlook = "if this plan also destroys the resource that has this object, as after a new for_each key, the object is deleted and created again. " +
			"If it does not, the create is refused."
	case p.Strict:
		return &report.Noted{Err: exists, Note: strictNote}
	}
	if bundle := kinds.StampOf(exists.Live).Bundle(); bundle != "" {
		outlook += fmt.Sprintf(" It belongs to the bundle %q.", bundle)
	}
	report.Warn(ctx, report.Warning{Summary: "The object exists already", Detail: fmt.Sprintf("%s: %s %s", exists.Ref, outlook, apply.ImportAdvice(exists.Ref))})
	return nil
}

// NeverBlocking turns an error into a warning, for a plan whose configuration is the one last applied.
// A destroy begins with such a plan, and a provider cannot tell it from any other. What others have
// done to the object must not stop that destroy. An outage stays an error.
func NeverBlocking(ctx context.Context, err error) error {
	switch cluster.Reason(err) {
	case cluster.Passing, cluster.Interrupted, cluster.Unreachable, cluster.Unauthorized:
		return err
	}
	if err == nil {
		return nil
	}
	var lines []string
	for _, fault := range report.Faults(err) {
		lines = append(lines, report.Capitalised(report.Sentence(fault.Error())))
	}
	report.Warn(ctx, report.Warning{
		Summary: report.Subject(ctx) + " cannot be put back as declared",
		Detail:  strings.Join(lines, "\n") + "\n\nAn apply will fail while that is so. A destroy can go ahead.",
	})
	return nil
}

// isRefusal reports whether admission or authorization said no to a dry run.
func isRefusal(err error) bool {
	dryRun, isDryRun := errors.AsType[dryRunError](err)
	reason := cluster.Reason(dryRun.error)
	return isDryRun && (reason == cluster.Refused || reason == cluster.Forbidden || reason == cluster.Absent)
}
