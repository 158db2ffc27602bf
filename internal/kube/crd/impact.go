package crd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/report"
)

// An Impact is what an upgrade does to the live objects, in full sentences that
// name fields and objects but no value. It is empty if no object is affected.
type Impact struct {
	// Loss says which values would be erased.
	Loss string
	// Unchecked says that values may be erased, and why the objects could not be asked.
	Unchecked string
	// Obstacles say why the apply will fail.
	Obstacles []report.Warning
	// Warnings are all else.
	Warnings []report.Warning
}

// Warn reports the warnings and the obstacles. What a loss means, checked or not, is for the caller to decide.
func (i Impact) Warn(ctx context.Context) {
	for _, warning := range slices.Concat(i.Obstacles, i.Warnings) {
		// Terraform shows only the first of the warnings that share a summary.
		if subject := report.Subject(ctx); subject != "" {
			warning.Summary += " (" + subject + ")"
		}
		report.Warn(ctx, warning)
	}
}

func (i *Impact) addWarning(summary, format string, args ...any) {
	i.Warnings = append(i.Warnings, report.Warning{Summary: summary, Detail: fmt.Sprintf(format, args...)})
}

// impact words what was found. Failure is what kept the assessment from finishing, or nil.
func (a *assessment) impact(failure error) Impact {
	var impact Impact
	a.describeTrials(&impact)
	if failure != nil {
		a.describeFailure(&impact, failure)
	} else if a.total > 0 {
		a.describeVersions(&impact)
	}
	return impact
}

func (a *assessment) describeTrials(impact *Impact) {
	crd, kind := a.change.live.name(), a.change.live.kind.Kind
	var losses []string
	for _, t := range a.trials {
		if t.erased.names.Count > 0 {
			losses = append(losses, fmt.Sprintf("The planned schema of %s %s no longer has %s, so the values there would be erased from %s.",
				crd, names(t.targets), t.erased.found(", "), t.erased.objects(kind)))
		}
		if t.invalid.names.Count > 0 {
			impact.addWarning("Existing objects would become invalid",
				"Under the planned schema of %s %s, %s would be invalid: %s. "+
					"They stay in the cluster, but %s. Correct them, or loosen the schema.",
				crd, names(t.targets), t.invalid.objects(kind), t.invalid.found("; "), a.outlookOfInvalid())
		}
		switch {
		case t.blocksApply:
			impact.Obstacles = append(impact.Obstacles, t.describeMistyped("This run applies such an object, and will fail there."))
		case t.mistyped.names.Count > 0:
			impact.Warnings = append(impact.Warnings, t.describeMistyped("Terraform could then not update them."))
		}
	}
	impact.Loss = strings.Join(slices.Compact(losses), " ")
}

func (a *assessment) outlookOfInvalid() string {
	if a.release.onUpdate() == letOffUnchanged {
		return "the server may refuse an update that changes what such a rule looks at"
	}
	return "this cluster's server refuses an update that leaves them invalid"
}

func (t *trial) describeMistyped(outlook string) report.Warning {
	return report.Warning{Summary: "Stored values would have the wrong type", Detail: fmt.Sprintf(
		"The planned schema of %s %s changes the type of %s, and the server converts no value in %s. "+
			"It refuses every server-side apply to an object with such a value, even one that corrects it. %s\n\n"+
			"Take two applies. In the first, give the field x-kubernetes-preserve-unknown-fields: true and no type, "+
			"and give the objects their new values. In the second, set the new type.",
		t.source.of.name(), names(t.targets), t.mistyped.found(", "), t.mistyped.objects(t.source.of.kind.Kind), outlook)}
}

func (a *assessment) describeVersions(impact *Impact) {
	c := a.change
	crd, kind, storage := c.live.name(), c.live.kind.Kind, c.planned.storage().name
	if c.rewritesAll() {
		impact.addWarning("Stored objects will be migrated",
			"The CRD %s drops %s, in which objects may still be stored. The apply will first rewrite %s in %s. "+
				"Each keeps its uid, and controllers and admission webhooks see one update of it.",
			crd, names(c.liveVersions(c.dropsStored)), counted(a.total, kind), storage)
	}
	if converted := a.byWebhook(); len(converted) > 0 {
		impact.addWarning("Conversion by the webhook was not checked",
			"The conversion webhook of %s will bring up to %s from %s to %s. "+
				"A plan cannot tell whether they keep all their values, or are valid there. Make sure that the webhook handles these versions.",
			crd, counted(a.total, kind), names(converted), storage)
	}
	for _, v := range c.liveVersions(c.stopsServing) {
		if written := a.lastWritten[v]; written.names.Count > 0 {
			impact.addWarning("A version in use will no longer be served",
				"The CRD %s will stop serving %s, in which %s last wrote %s. "+
					"The objects stay, but a client that still uses %[2]s will fail. Move such clients to a served version first.",
				crd, v.name, written.found(", "), written.objects(kind))
		}
	}
}

func (a *assessment) describeFailure(impact *Impact, failure error) {
	c, cause := a.change, report.Sentence(failure.Error())
	var open []string
	if len(a.trials) > 0 || len(a.byWebhook()) > 0 {
		open = append(open, "whether they stay valid and keep their values")
	}
	if unserved := c.liveVersions(c.stopsServing); len(unserved) > 0 {
		open = append(open, "whether any was last written in "+names(unserved)+", which will no longer be served")
	}
	if len(open) > 0 {
		impact.addWarning("Existing objects were not checked", "The change of %s could not be tried on its objects, so it was not checked %s: %s",
			c.live.name(), strings.Join(open, ", or "), cause)
	}
	if slices.ContainsFunc(a.trials, (*trial).mayLose) {
		impact.Unchecked = fmt.Sprintf("The planned schema of %s may erase values, and its objects could not be checked for any: %s", c.live.name(), cause)
	}
	if c.rewritesAll() && cluster.Reason(failure) == cluster.Forbidden {
		impact.Obstacles = append(impact.Obstacles,
			report.Warning{Summary: "Stored objects cannot be migrated", Detail: report.Sentence(c.needsRights(failure).Error())})
	}
}

// needsRights explains a migration that the user may not carry out.
func (c change) needsRights(failure error) error {
	return fmt.Errorf("%s cannot drop %s until its objects are rewritten in %s, which takes the rights to list, get and patch them in all namespaces, "+
		"and to patch customresourcedefinitions/status. Without those, keep the version with served = false. The server said: %w",
		c.live.name(), names(c.liveVersions(c.dropsStored)), c.planned.storage().name, failure)
}
