package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"syscall"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var secrets = schema.GroupResource{Resource: "secrets"}

// answered is an error as the API server words it.
func answered(code int32, message string) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{Code: code, Message: message}}
}

// page is the error that client-go makes of an answer that is no Status.
func page(code int) error {
	return apierrors.NewGenericServerResponse(code, http.MethodGet, secrets, "login", http.StatusText(code), 0, true)
}

func unanswered(cause error) error {
	return &url.Error{Op: "Get", URL: "https://cluster", Err: cause}
}

func TestReason(t *testing.T) {
	for want, errs := range map[Failure][]error{
		Other: {nil, errors.New("odd"), answered(405, "not allowed")},
		Transient: {
			answered(500, "etcdserver: leader changed"), answered(503, ""), answered(408, ""), page(429), page(502), errStalled,
			unanswered(syscall.ECONNREFUSED), unanswered(syscall.ECONNRESET), unanswered(io.EOF),
			errors.New("unexpected error when reading response body. Please retry. Original error: unexpected EOF"),
		},
		Interrupted: {unanswered(context.Canceled), context.DeadlineExceeded},
		Unreachable: {
			unanswered(&tls.CertificateVerificationError{Err: errors.New("unknown authority")}),
			unanswered(errors.New("getting credentials: exec: executable aws not found")),
			unanswered(errors.New("remote error: tls: certificate required")),
			unanswered(http.ErrSchemeMismatch),
		},
		Unauthorized: {apierrors.NewUnauthorized("Unauthorized"), page(401)},
		Forbidden:    {apierrors.NewForbidden(secrets, "login", errors.New(`User "ann" cannot get resource "secrets"`))},
		Absent:       {apierrors.NewNotFound(secrets, "login")},
		NoKind:       {page(404), answered(404, "the server could not find the requested resource"), &NotServedError{}, unsettledError{}},
		NoNamespace:  {apierrors.NewNotFound(schema.GroupResource{Resource: "namespaces"}, "shop")},
		NoAccount:    {answered(403, `pods "web" is forbidden: error looking up service account shop/web: serviceaccount "web" not found`)},
		NoField:      {answered(500, "failed to create typed patch object (shop/web; apps/v1, Kind=Deployment): .spec.replica: field not declared in schema")},
		WebhookDown: {
			answered(500, `Internal error occurred: failed calling webhook "check.example.com": connection refused`),
			answered(500, "conversion webhook for example.com/v1, Kind=Widget failed: EOF"),
		},
		StaleEntries: {
			answered(500, "request to convert CR to an invalid group/version: example.com/v1"),
			answered(500, ".spec.mode: field not declared in schema"),
			answered(500, "errors:\n  .spec.mode: field not declared in schema\n  .spec.size: expected string, got 1"),
			answered(500, "failed to convert new object: .spec.mode: field not declared in schema"),
			answered(500, "failed to prune fields: failed to convert merged object to last applied version: .spec.mode: field not declared in schema"),
		},
		Refused: {
			answered(400, `admission webhook "check.example.com" denied the request: no`),
			answered(500, `admission webhook "check.example.com" denied the request: failed calling webhook`),
			answered(422, `widgets "a" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no`),
			answered(403, `pods "web" is forbidden: exceeded quota`), page(403),
		},
		Invalid:        {answered(400, ""), answered(422, ""), answered(500, "failed to create typed patch object: .data.a: expected string, got 1")},
		TooLarge:       {tooLargeError{}, answered(413, ""), answered(500, "etcdserver: request is too large")},
		FieldConflict:  {apierrors.NewApplyConflict([]metav1.StatusCause{{Type: metav1.CauseTypeFieldManagerConflict}}, "Apply failed")},
		ObjectConflict: {apierrors.NewAlreadyExists(secrets, "login"), apierrors.NewConflict(secrets, "login", errors.New("modified"))},
	} {
		for _, err := range errs {
			if got := Reason(err); got != want {
				t.Errorf("Reason(%v) = %d, want %d", err, got, want)
			}
			if err == nil {
				continue
			}
			if got := Reason(fmt.Errorf("wrapped: %w", &Error{cause: err})); got != want {
				t.Errorf("Reason(%v) = %d once wrapped, want %d", err, got, want)
			}
		}
	}
}

func TestUncertaintyOutlivesAnExplanation(t *testing.T) {
	for _, uncertain := range []bool{false, true} {
		err := because(&Error{cause: page(404), uncertain: uncertain}, &Error{cause: errStalled, uncertain: !uncertain})
		if Uncertain(err) != uncertain || Reason(err) != Transient {
			t.Errorf("got %v, uncertain: %t; want %t", err, Uncertain(err), uncertain)
		}
	}
}
