package preview

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Terraform shows only the first of the warnings that share a summary. So a summary usually names its
// object. It does not where one cause, such as a missing CRD, may affect a hundred objects.

// A verdict says what a plan makes of a failed trial.
type verdict int

const (
	ignore verdict = iota
	// warn is for a cause that another resource of the same apply could still remove.
	warn
	fail
	// failStrictly would be a warning without strict_plans, and failEarly if no object were deleted first.
	failStrictly
	failEarly
)

// A failure is what is known of a failed trial.
type failure struct {
	err error
	// mayPassLater means that the write lacks something that the same apply may yet provide.
	mayPassLater bool
	// newDefinition means that this run changes the object's CRD, and newAdmission what admission lets through.
	newDefinition, newAdmission bool
	// newReferent means that this run creates an object that this one refers to, as a binding does to its role.
	newReferent bool
	// replaces means that another object is deleted to make way for this one.
	replaces bool
	strict   bool
}

func (f failure) verdict() verdict {
	reason := cluster.Reason(f.err)
	exists, isTaken := errors.AsType[*ExistsError](f.err)
	switch {
	case f.err == nil || f.isExpected():
		return ignore
	case f.replaces && f.isSure():
		return failEarly
	case isTaken && exists.mayBeLeaving():
		return warn
	case !isTaken && !f.mayPassLater && !isRefusal(f.err):
		return fail
	case f.strict && reason != cluster.Forbidden && !f.isCurePlanned():
		return failStrictly
	}
	return warn
}

// isExpected reports whether the error says nothing about the change itself.
func (f failure) isExpected() bool {
	switch cluster.Reason(f.err) {
	case cluster.NoNamespace, cluster.NoAccount, cluster.StaleEntries:
		return true
	case cluster.NoKind, cluster.NoField, cluster.Invalid:
		return f.newDefinition
	case cluster.Absent:
		return f.newReferent
	}
	_, isMisfit := errors.AsType[morph.Misfits](f.err)
	return errors.Is(f.err, target.ErrClusterUnknown) || isMisfit && f.newDefinition
}

// isSure reports whether the write is known to fail at apply too.
func (f failure) isSure() bool {
	if absence, notServed := errors.AsType[*cluster.NotServedError](f.err); notServed {
		return len(absence.Near)+len(absence.Served) > 0
	}
	if exists, isTaken := errors.AsType[*ExistsError](f.err); isTaken {
		return !exists.mayBeLeaving()
	}
	_, isMisfit := errors.AsType[morph.Misfits](f.err)
	return isMisfit || cluster.Reason(f.err) == cluster.Refused && !f.isCurePlanned()
}

func (f failure) isCurePlanned() bool {
	reason := cluster.Reason(f.err)
	return (reason == cluster.Refused || reason == cluster.WebhookDown) && f.newAdmission || reason == cluster.Refused && f.newReferent
}

// UnlessCurable returns the error of a trial, unless another resource of the same apply could still
// remove its cause. In that case it warns and returns nil. If the object replaces one that is deleted
// first, what is known to fail is always an error.
func (p Previewer) UnlessCurable(ctx context.Context, err error, manifest tree.Object, replaces bool) error {
	ref := kinds.RefOf(manifest)
	definition := p.Applier.Run.Definition(ref)
	f := failure{
		err: err, mayPassLater: p.Applier.MayPassLater(err, ref), replaces: replaces, strict: p.Strict,
		newDefinition: definition.Pending || definition.IsFresh(), newAdmission: p.Applier.Run.ChangesAdmission(ref),
	}
	if refers := kinds.For(ref.GroupKind()).Refers; refers != nil {
		f.newReferent = slices.ContainsFunc(refers(manifest), func(other kinds.Identity) bool { return p.Applier.Run.Steps(other).Plans(policy.Create) })
	}
	switch f.verdict() {
	case fail:
		return apply.InServersWords(err)
	case failStrictly:
		return &report.Noted{Err: err, Note: strictNote}
	case failEarly:
		return &report.Noted{Err: err, Note: "The object that it replaces is not deleted."}
	case warn:
		report.Warn(ctx, warningOf(err, report.Subject(ctx), ref))
	}
	return nil
}

func warningOf(err error, subject string, ref kinds.Ref) report.Warning {
	if exists, isTaken := errors.AsType[*ExistsError](err); isTaken {
		return exists.warning()
	}
	summary := "The cluster does not accept " + subject + " yet"
	outlook := "The apply will fail unless that has changed by then, as it may through other resources of this plan."
	switch cluster.Reason(err) {
	case cluster.NoKind:
		summary = "The cluster does not serve " + ref.Kind + " yet"
	case cluster.Forbidden:
		summary, outlook = "These credentials cannot try the change out", "The apply will fail if its credentials lack that right too."
	}
	return report.Warning{Summary: summary, Detail: fmt.Sprintf("%s: %s\n\n%s", subject, report.Sentence(err.Error()), outlook)}
}

const strictNote = "This is an error because strict_plans is set. If another resource removes the cause, name that resource in depends_on."

// mayBeLeaving reports whether the object may be that of a resource that the
// same plan destroys. Terraform can plan the two in either order.
func (e *ExistsError) mayBeLeaving() bool {
	return e.Live == nil || kinds.IsTerminating(e.Live) || intent.WrittenByTerraform(e.Live, e.Manager)
}

func (e *ExistsError) warning() report.Warning {
	outlook := "the apply will fail while it does."
	if e.mayBeLeaving() {
		outlook = "the create is refused, unless this plan also destroys the resource that has this object."
	}
	if bundle := ownership.StampOf(e.Live).Bundle(); bundle != "" {
		outlook += fmt.Sprintf(" It belongs to the bundle %q.", bundle)
	}
	return report.Warning{Summary: "The object exists already", Detail: fmt.Sprintf("%s: %s %s", e.Ref, outlook, apply.ImportAdvice(e.Ref))}
}

// NeverBlocking turns an error into a warning, for a plan whose configuration is the one last applied.
// A destroy begins with such a plan, and a provider cannot tell it from any other. What others have
// done to the object must not stop that destroy. An outage stays an error.
func NeverBlocking(ctx context.Context, err error) error {
	switch cluster.Reason(err) {
	case cluster.Transient, cluster.Interrupted, cluster.Unreachable, cluster.Unauthorized:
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
