package preview

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// mostPlaces keeps a warning readable.
const mostPlaces = 20

func listOf(places []string) string {
	list := "  " + strings.Join(places[:min(len(places), mostPlaces)], "\n  ")
	if len(places) > mostPlaces {
		list += fmt.Sprintf("\n  and %d more", len(places)-mostPlaces)
	}
	return list
}

// WarnOfManualEdits names the fields that the refresh found people to have added.
func WarnOfManualEdits(ctx context.Context, ref kinds.Ref, baseline intent.Baseline, policy intent.Policy) {
	places := baseline.ManualPlaces
	if len(places) == 0 || policy.Ownership == intent.Patch {
		return
	}
	advice := "They stay. Add them to the manifest or to computed_fields, or set revert_manual_edits = true in the field_manager block."
	if policy.RevertManualEdits {
		advice = "revert_manual_edits is set, so they will be removed, unless the manifest declares them."
	}
	report.Warn(ctx, report.Warning{Summary: ref.String() + " has fields that were added by hand", Detail: listOf(places) + "\n\n" + advice})
}

// WarnIfTerminating says what holds up the deletion of an object that the refresh has found.
func WarnIfTerminating(ctx context.Context, ref kinds.Ref, live tree.Object) {
	if kinds.IsTerminating(live) {
		report.Warn(ctx, report.Warning{
			Summary: ref.String() + " is being deleted",
			Detail:  fmt.Sprintf("It stays in state while it waits for %s. Once it is gone, a plan will create it again.", kinds.HeldUpBy(live)),
		})
	}
}

// WarnOfUnservedVersion is for an object that the refresh had to read in another version than its manifest's.
func WarnOfUnservedVersion(ctx context.Context, served kinds.Ref) {
	report.Warn(ctx, report.Warning{
		Summary: served.String() + " was written at a version that is no longer served",
		Detail:  fmt.Sprintf("Drift is not checked until its manifest's apiVersion is %s.", served.APIVersion),
	})
}

// WarnOfUnseen names what an update does, or leaves undone, that Terraform's diff of the manifest cannot show.
func WarnOfUnseen(ctx context.Context, w *apply.Writer) {
	c, ref := w.Change, w.Target.Ref
	if !c.ManualEdits().Empty() {
		WarnOfManualEdits(ctx, ref, c.Prior.Baseline, c.Policy)
	}
	if places := c.Document(c.Prior.Seen).Outermost(c.Undeclared()); len(places) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: ref.String() + " has fields from an interrupted update",
			Detail:  fmt.Sprintf("The manifest does not declare %s, so the apply removes that.", places),
		})
	}
	if c.WriteOnly.HasUnsentFields() {
		report.Warn(ctx, report.Warning{
			Summary: ref.String() + " keeps its earlier write-only fields",
			Detail:  "manifest_wo has other fields than when it was last sent. To send it again, change manifest_wo_version.",
		})
	}
}

// NamedPaths are the paths that one argument names.
type NamedPaths struct {
	Argument string
	Paths    tree.Paths
}

// WarnOfPaths names the paths that no object of a kind can have, since a slip there would go unnoticed.
func WarnOfPaths(ctx context.Context, kind morph.Kind, arguments ...NamedPaths) {
	var lines []string
	for _, argument := range arguments {
		for _, path := range argument.Paths {
			nearest, ruledOut := kind.Schema.RulesOut(path)
			switch {
			case ruledOut && nearest != nil:
				lines = append(lines, fmt.Sprintf("%s names %s, which this kind cannot have. Did you mean %s?", argument.Argument, path, nearest))
			case ruledOut:
				lines = append(lines, fmt.Sprintf("%s names %s, which this kind cannot have. Look the field up with `kubectl explain`.", argument.Argument, path))
			}
		}
	}
	if len(lines) > 0 {
		report.Warn(ctx, report.Warning{Summary: report.Subject(ctx) + " has a path that matches nothing", Detail: strings.Join(lines, "\n")})
	}
}

// WarnOfImmutable announces the replacement of an object that refuses an update.
func WarnOfImmutable(ctx context.Context, ref kinds.Ref, refusal *apply.ImmutableError) {
	remedy := "To forbid that, set replace_on_immutable = false."
	if aftermath := kinds.For(ref.GroupKind()).Aftermath; aftermath != nil {
		remedy += " " + aftermath(refusal.Fields)
	}
	WarnOfReplacement(ctx, ref, apply.WithRemedy(refusal, remedy).Error())
}

// WarnOfReplacement says why an object will be replaced.
func WarnOfReplacement(ctx context.Context, ref kinds.Ref, why string) {
	report.Warn(ctx, report.Warning{Summary: ref.String() + " will be replaced", Detail: why})
}

// WarnOfRisk announces that an update which could not be tried out may delete the object and create it again.
func WarnOfRisk(ctx context.Context, ref kinds.Ref, fields tree.Paths) {
	detail := fmt.Sprintf("%s cannot change in place, and this plan cannot tell yet whether it has to. If the server refuses the update for that reason, "+
		"the apply deletes the object and creates it again. To forbid that, set replace_on_immutable = false.", fields)
	if aftermath := kinds.For(ref.GroupKind()).Aftermath; aftermath != nil {
		detail += " If it is replaced: " + aftermath(fields)
	}
	report.Warn(ctx, report.Warning{Summary: ref.String() + " may be replaced", Detail: detail})
}
