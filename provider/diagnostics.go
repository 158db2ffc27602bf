package provider

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// An rpc is how the diagnostics of one kind of call are worded and placed.
type rpc struct {
	// failure begins the summary of an error, and the object's name ends it.
	failure string
	// subject stands in for that name until it is known.
	subject string
	// root is the attribute that the paths of faults lead into, if not the whole block.
	root string
	// applies means that a fault about one object of many is worded by that object's own action.
	applies bool
}

// failures begin the summary of an error in an apply.
var failures = map[policy.Action]string{
	policy.Create:  "Cannot create",
	policy.Update:  "Cannot update",
	policy.Replace: "Cannot replace",
	policy.Delete:  "Cannot delete",
}

func (r rpc) failureOf(fault *report.Fault) string {
	if own := failures[fault.Action]; r.applies && own != "" {
		return own
	}
	return r.failure
}

// run does the work of an RPC. It is the one place where errors, warnings and
// panics become diagnostics, and so where secrets are taken out of them.
func (r rpc) run(ctx context.Context, work func(ctx context.Context) error) []*tfprotov6.Diagnostic {
	reporting, said := report.Start(ctx, func(line string) { tflog.Info(ctx, line) })
	report.About(reporting, r.subject)
	err := report.Recovering(func() error { return work(reporting) })
	var diagnostics []*tfprotov6.Diagnostic
	for _, warning := range said.Warnings() {
		diagnostics = append(diagnostics, &tfprotov6.Diagnostic{
			Severity: tfprotov6.DiagnosticSeverityWarning,
			Summary:  warning.Summary,
			Detail:   said.Redact(warning.Detail),
		})
	}
	for _, fault := range report.Faults(err) {
		diagnostics = append(diagnostics, &tfprotov6.Diagnostic{
			Severity:  tfprotov6.DiagnosticSeverityError,
			Summary:   r.failureOf(fault) + " " + cmp.Or(fault.Subject, report.Subject(reporting)),
			Detail:    said.Redact(detail(fault)),
			Attribute: r.attribute(fault.Path),
		})
	}
	return diagnostics
}

func detail(fault *report.Fault) string {
	text := report.Sentence(fault.Error())
	if len(fault.Path) > 0 {
		return text
	}
	return report.Capitalised(text)
}

func (r rpc) attribute(path tree.Path) *tftypes.AttributePath {
	if len(path) == 0 {
		return nil
	}
	if r.root != "" {
		path = tree.At(r.root).Child(path...)
	}
	attribute := tftypes.NewAttributePath()
	for _, step := range path {
		switch step := step.(type) {
		case tree.Key:
			attribute = attribute.WithAttributeName(string(step))
		case tree.Index:
			attribute = attribute.WithElementKeyInt(int(step))
		}
	}
	return attribute
}
