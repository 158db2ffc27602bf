// Package report carries what an operation has to say besides its result:
// progress for the log, warnings for the user, and faults at a field. It keeps
// secrets out of all three.
package report

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/tree"
)

// A Warning is something that the user should know of an operation that goes on.
type Warning struct {
	Summary string
	Detail  string
}

// A Fault is an error at one field of a manifest.
type Fault struct {
	// Subject is empty unless the fault is about another object than its operation.
	Subject string
	// Action is what was to be done to that object, if that is decided.
	Action  policy.Action
	Path    tree.Path
	Message string
}

func (f *Fault) Error() string {
	if len(f.Path) == 0 {
		return f.Message
	}
	return f.Path.String() + ": " + f.Message
}

// A Report collects what one operation says. It is safe for concurrent use.
type Report struct {
	log func(line string)
	// outer is the report of the whole operation, if this one is for one of its objects.
	outer *Report

	mu        sync.Mutex
	subject   string
	warnings  []Warning
	concealed concealment
}

type key struct{}

// Start returns a context whose report writes progress to log.
func Start(ctx context.Context, log func(line string)) (context.Context, *Report) {
	r := &Report{log: log}
	return context.WithValue(ctx, key{}, r), r
}

// Muted returns a context whose warnings and progress nobody reads.
func Muted(ctx context.Context) context.Context {
	muted, _ := Start(ctx, func(string) {})
	return muted
}

// from returns the context's report, or one that nobody reads.
func from(ctx context.Context) *Report {
	if r, started := ctx.Value(key{}).(*Report); started {
		return r
	}
	return &Report{log: func(string) {}}
}

// About names the object that the operation works on.
func About(ctx context.Context, subject string) {
	r := from(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.subject = subject
}

// Subject returns the name given to [About].
func Subject(ctx context.Context) string {
	r := from(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.subject
}

// Progress logs a line about what the operation is waiting for.
func Progress(ctx context.Context, line string) {
	r := from(ctx)
	r.log(r.Redact(line))
}

// Warn adds a warning, unless the report has it already.
func Warn(ctx context.Context, warning Warning) { from(ctx).warn(warning) }

func (r *Report) warn(warning Warning) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

// Warnings returns the warnings so far. They are not yet redacted.
func (r *Report) Warnings() []Warning {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.warnings)
}

// Noted adds a sentence to an error, and to each of the faults that it holds.
type Noted struct {
	Err  error
	Note string
}

func (n *Noted) Error() string { return n.after(n.Err.Error()) }
func (n *Noted) Unwrap() error { return n.Err }

// after sets the note apart from a message of several lines, where it would seem to belong to the last one.
func (n *Noted) after(message string) string {
	if strings.Contains(message, "\n") {
		return message + "\n\n" + n.Note
	}
	return Sentence(message) + " " + n.Note
}

// Sentence ends text with a full stop, unless it has an ending.
func Sentence(text string) string {
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// Faults splits an error into those that deserve a message each.
func Faults(err error) []*Fault {
	var faults []*Fault
	switch err := err.(type) { //nolint:errorlint // A wrapped error has words of its own, and stays whole.
	case nil:
	case *Fault:
		faults = append(faults, err)
	case *Noted:
		for _, fault := range Faults(err.Err) {
			noted := *fault
			noted.Message = err.after(fault.Message)
			faults = append(faults, &noted)
		}
	case interface{ Unwrap() []error }:
		for _, part := range err.Unwrap() {
			faults = append(faults, Faults(part)...)
		}
	default:
		faults = append(faults, &Fault{Message: err.Error()})
	}
	return faults
}

// plainWord matches a first word that is no name of a field, a host or a kind.
var plainWord = regexp.MustCompile(`^[a-z]+[ ,]`)

// Capitalised begins text with a capital, where its first word allows.
func Capitalised(text string) string {
	if !plainWord.MatchString(text) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
