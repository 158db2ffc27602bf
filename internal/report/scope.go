package report

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/engine/policy"
)

// A Scope is one object among the many that an operation works on.
type Scope struct {
	Subject string
	// Origin says where the configuration declares it, or is empty.
	Origin string
	Action policy.Action
}

// Within does work on one object. That has a subject and secrets of its own,
// besides the operation's. What it says comes out redacted, and as faults about that subject.
func Within(ctx context.Context, scope Scope, work func(context.Context) error) error {
	outer := from(ctx)
	ctx, inner := Start(ctx, func(line string) { outer.log(outer.Redact(scope.Subject + ": " + line)) })
	inner.subject, inner.outer = scope.Subject, outer
	err := Recovering(func() error { return work(ctx) })
	for _, warning := range inner.Warnings() {
		outer.warn(Warning{Summary: warning.Summary, Detail: inner.Redact(warning.Detail)})
	}
	var faults []error
	for _, fault := range Faults(err) {
		message := Sentence(inner.Redact(fault.Error()))
		if len(fault.Path) == 0 {
			message = Capitalised(message)
		}
		if scope.Origin != "" {
			message += "\n\nIt is declared in " + scope.Origin + "."
		}
		faults = append(faults, &Fault{Subject: scope.Subject, Action: scope.Action, Message: message})
	}
	return errors.Join(faults...)
}
