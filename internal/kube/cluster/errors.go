package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// An Error is a request that failed, retries included.
type Error struct {
	operation
	host, credential string
	cause            error
	tries            int
	uncertain        bool
	lastOutage       time.Time
}

func (e *Error) Unwrap() error { return e.cause }

func (e *Error) Error() string {
	if login, hung := errors.AsType[hungLoginError](e.cause); hung {
		return fmt.Sprintf("could not %s at %s: %v", e.action, e.host, login)
	}
	switch Reason(e.cause) {
	case Transient:
		return fmt.Sprintf("could not %s at %s, %s: %v. Check that the cluster is up and can be reached, then run again",
			e.action, e.host, e.effort(), e.cause)
	case NoKind:
		return fmt.Sprintf("%s answered 404 Not Found when asked to %s, without saying that the object is missing. "+
			"Check the provider's host, and any proxy in front of the cluster", e.host, e.action)
	case Unreachable:
		return fmt.Sprintf("could not %s at %s: %v. Check the provider's connection settings", e.action, e.host, e.cause)
	case Unauthorized:
		return fmt.Sprintf("%s did not accept %s when asked to %s (401 Unauthorized). Renew or correct the credential",
			e.host, e.credential, e.action)
	case Forbidden:
		return fmt.Sprintf("%v. Grant that right, or use other credentials", e.cause)
	case Interrupted:
		return fmt.Sprintf("stopped while trying to %s at %s: %v", e.action, e.host, e.cause)
	case StaleEntries:
		return fmt.Sprintf("could not %s, because its metadata.managedFields name an API version that it cannot be converted to: %v. "+
			"Change the apiVersion of those entries with `kubectl edit --show-managed-fields`", e.action, e.cause)
	case TooLarge:
		return fmt.Sprintf("%v. Split the object, or keep its bulk elsewhere", e.cause)
	}
	if status, _ := statusOf(e.cause); strings.HasPrefix(status.Message, "failed to create typed live object") {
		return fmt.Sprintf("%v. The stored object does not fit its CRD any more, which blocks every server-side apply. "+
			"Until the value is rewritten, give its field x-kubernetes-preserve-unknown-fields: true and no type in the CRD", e.cause)
	}
	if status, _ := statusOf(e.cause); apierrors.IsUnexpectedServerError(e.cause) {
		return fmt.Sprintf("%s answered %d %s when asked to %s with %s: %v. Check any proxy in front of the cluster",
			e.host, status.Code, http.StatusText(int(status.Code)), e.action, e.credential, e.cause)
	}
	return e.cause.Error()
}

func (e *Error) effort() string {
	switch e.tries {
	case 0:
		return "which is still down"
	case 1:
		return "after 1 try"
	}
	return fmt.Sprintf("after %d tries", e.tries)
}

// Uncertain reports whether a write that failed may have taken effect all the same.
func Uncertain(err error) bool {
	if explained, isExplained := errors.AsType[explainedError](err); isExplained {
		return explained.uncertain
	}
	failure, failed := errors.AsType[*Error](err)
	return failed && failure.uncertain
}

// An explainedError is what a second request found out about the failure of a first.
type explainedError struct {
	error
	// uncertain is that of the first.
	uncertain bool
}

func (e explainedError) Unwrap() error { return e.error }

func because(failure, explanation error) error {
	return explainedError{error: explanation, uncertain: Uncertain(failure)}
}

func mayHaveTakenEffect(err error) bool {
	reason := Reason(err)
	return (reason == Transient || reason == Interrupted) && !apierrors.IsTooManyRequests(err) && !errors.Is(err, syscall.ECONNREFUSED)
}

// A Failure is the reason why a request failed, as far as callers act on it.
type Failure int

// The reasons why a request fails.
const (
	Other           Failure = iota
	Transient               // an outage, throttling or a lost connection
	Interrupted             // Ctrl-C or a timeout of ours
	Unreachable             // a fault on our side that no retry cures, such as an untrusted certificate
	Unauthorized            // the credential is not accepted
	Forbidden               // the user lacks a right
	Absent                  // the object does not exist
	NoKind                  // the kind is not served
	NoNamespace             // the object's namespace does not exist
	NoAccount               // a Pod's service account does not exist
	NoField                 // the kind's schema lacks a field
	WebhookDown             // an admission or conversion webhook does not answer
	Refused                 // a webhook, policy or admission plugin says no
	Invalid                 // the object breaks its kind's rules
	TooLarge                // the object is over the server's limit
	FieldConflict           // other managers own fields that an apply would change
	ObjectConflict          // the object exists already, or a precondition does not hold
	VersionOnCreate         // an aggregated API takes no resourceVersion for an object that it would create
	StaleEntries            // an apply cannot convert the object to a version that its managedFields name
)

// byMessage sorts the failures that the API server gives no reason of their
// own: most arrive as a plain 500, which would otherwise be retried.
var byMessage = []struct {
	pattern *regexp.Regexp
	reason  Failure
}{
	{regexp.MustCompile(`^admission webhook "|ValidatingAdmissionPolicy '.*denied request`), Refused},
	// Another object holds the port or address, and may be about to free it.
	{regexp.MustCompile(`provided (port|IP) is already allocated`), Refused},
	{regexp.MustCompile(`failed calling webhook|conversion webhook for .* failed`), WebhookDown},
	{regexp.MustCompile(`(?s)^failed to create typed patch object.*field not declared in schema`), NoField},
	// The CRD has dropped the version of an entry, or the object does not fit that version's schema.
	{regexp.MustCompile(`request to convert CR to an invalid group/version`), StaleEntries},
	{regexp.MustCompile(`(?s)^(\.|errors:|failed to (prune fields|convert (old|new) object):).*(field not declared in schema|: expected )`), StaleEntries},
	{regexp.MustCompile(`^failed to (create typed|convert new object|create manager)`), Invalid},
	{regexp.MustCompile(`(?i)resource ?version.*\b(not be set|must be empty|not allowed|cannot be set)`), VersionOnCreate},
	{regexp.MustCompile(`request is too large|message larger than max`), TooLarge},
	{regexp.MustCompile(`error looking up service account .* not found`), NoAccount},
	{regexp.MustCompile(`is forbidden: User "|^forbidden: User "`), Forbidden},
}

// Reason sorts an error of this package.
func Reason(err error) Failure {
	if _, notServed := errors.AsType[*NotServedError](err); notServed {
		return NoKind
	}
	if _, unsettled := errors.AsType[unsettledError](err); unsettled {
		return NoKind
	}
	if _, tooLarge := errors.AsType[tooLargeError](err); tooLarge {
		return TooLarge
	}
	status, answered := statusOf(err)
	if !answered {
		return transportReason(err)
	}
	for _, rule := range byMessage {
		if rule.pattern.MatchString(status.Message) {
			return rule.reason
		}
	}
	return statusReason(err, status)
}

func statusOf(err error) (metav1.Status, bool) {
	if statusErr, answered := errors.AsType[*apierrors.StatusError](err); answered {
		return statusErr.ErrStatus, true
	}
	return metav1.Status{}, false
}

func statusReason(err error, status metav1.Status) Failure {
	switch status.Code {
	case http.StatusUnauthorized:
		return Unauthorized
	case http.StatusForbidden:
		return Refused
	case http.StatusNotFound:
		return notFoundReason(err, status.Details)
	case http.StatusConflict:
		if apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict) {
			return FieldConflict
		}
		return ObjectConflict
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		return Invalid
	case http.StatusRequestEntityTooLarge:
		return TooLarge
	case http.StatusRequestTimeout, http.StatusTooManyRequests:
		return Transient
	}
	if status.Code >= http.StatusInternalServerError {
		return Transient
	}
	return Other
}

// notFoundReason trusts only a 404 in which the server names what it lacks.
// A bare one comes from a path that is not served, or from a proxy.
func notFoundReason(err error, details *metav1.StatusDetails) Failure {
	switch {
	case details == nil || details.Name == "" || apierrors.IsUnexpectedServerError(err):
		return NoKind
	case details.Kind == "namespaces":
		return NoNamespace
	}
	return Absent
}

// lastingOnOurSide matches faults that net/http and client-go give no type.
var lastingOnOurSide = regexp.MustCompile(`getting credentials:|remote error: tls:|HTTP response to HTTPS client|invalid header field`)

func transportReason(err error) Failure {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, hung := errors.AsType[hungLoginError](err)
	switch {
	case err == nil:
		return Other
	case errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded):
		return Interrupted
	case untrusted || hung || lastingOnOurSide.MatchString(err.Error()):
		return Unreachable
	case isNetworkFault(err):
		return Transient
	}
	return Other
}

// A Cause is one of the faults that the server found in an object.
type Cause struct {
	// Field is in the server's own path syntax, which differs between conflicts and validation.
	Field   string
	Message string
}

// Causes returns the single faults behind a refusal, if the server lists them.
func Causes(err error) []Cause {
	status, _ := statusOf(err)
	if status.Details == nil {
		return nil
	}
	var causes []Cause
	for _, cause := range status.Details.Causes {
		if cause.Field != "" && cause.Field != "<nil>" {
			causes = append(causes, Cause{Field: cause.Field, Message: cause.Message})
		}
	}
	return causes
}

// Manager returns the field manager that the cause of a conflict names.
func (c Cause) Manager() string {
	quoted, _ := strconv.QuotedPrefix(strings.TrimPrefix(c.Message, "conflict with "))
	manager, _ := strconv.Unquote(quoted)
	return manager
}

// Unprocessable reports whether the server answered 422, as validation does.
func Unprocessable(err error) bool {
	status, _ := statusOf(err)
	return status.Code == http.StatusUnprocessableEntity
}

// isNetworkFault covers a request that got no answer and an answer that broke off.
func isNetworkFault(err error) bool {
	_, noAnswer := errors.AsType[net.Error](err)
	return noAnswer || errors.Is(err, errStalled) || errors.Is(err, errGarbled) || strings.Contains(err.Error(), "error when reading response body")
}
