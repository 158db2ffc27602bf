package faultproxy

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Fault handles a request in place of the API server, which it may still call.
type Fault func(w http.ResponseWriter, r *http.Request, server http.Handler)

// Pass is no fault. It ends a chain that only has to act when a request arrives.
func Pass(w http.ResponseWriter, r *http.Request, server http.Handler) {
	server.ServeHTTP(w, r)
}

// Status fails a request as the API server would, with a Status object.
func Status(code int) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		writeJSON(w, code, failure(code))
	}
}

// Page fails a request as a load balancer would, with plain text.
func Page(code int) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		http.Error(w, http.StatusText(code), code)
	}
}

// RetryAfter adds that header to a fault's answer.
func RetryAfter(seconds int, fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
		fault(w, r, server)
	}
}

// Afterwards lets a request take effect, and puts a fault in place of the answer.
func Afterwards(fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		server.ServeHTTP(httptest.NewRecorder(), r)
		fault(w, r, server)
	}
}

// Halve lets a request take effect, and sends half of the answer as if that were all.
func Halve(w http.ResponseWriter, r *http.Request, server http.Handler) {
	answer := httptest.NewRecorder()
	server.ServeHTTP(answer, r)
	w.Header().Set("Content-Type", answer.Header().Get("Content-Type"))
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Next(answer.Body.Len() / 2)) // A client that has gone needs no answer.
}

// Abort ends one request without an answer, and leaves its connection to the others.
func Abort(http.ResponseWriter, *http.Request, http.Handler) {
	panic(http.ErrAbortHandler)
}

// Stall answers nothing until the client gives up.
func Stall(w http.ResponseWriter, r *http.Request, server http.Handler) {
	<-r.Context().Done()
	Abort(w, r, server)
}

// AfterHeaders begins a successful answer, and puts a fault in place of its body.
func AfterHeaders(fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		_ = http.NewResponseController(w).Flush() // A client that has gone needs no headers.
		fault(w, r, server)
	}
}

// ExpireWatch ends a watch as the server does once it has forgotten the version asked for.
func ExpireWatch(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	expired := failure(http.StatusGone)
	expired.Reason = metav1.StatusReasonExpired
	writeJSON(w, http.StatusOK, struct {
		Type   string        `json:"type"`
		Object metav1.Status `json:"object"`
	}{"ERROR", expired})
}

func failure(code int) metav1.Status {
	return metav1.Status{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"},
		Status:   metav1.StatusFailure,
		Code:     int32(code),
		Message:  http.StatusText(code),
	}
}

func writeJSON(w http.ResponseWriter, code int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // A client that has gone needs no answer.
}

// Doing runs an action when a fault strikes.
func Doing(action func(), fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		action()
		fault(w, r, server)
	}
}
