package acceptance

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
)

const webhookConfiguration = `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: %[1]s}
webhooks:
- name: %[1]s
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: %[2]q, caBundle: %[3]q}
  rules: [{apiGroups: [%[1]s], apiVersions: [v1], resources: [widgets], operations: [CREATE, UPDATE]}]
`

// Serve starts a TLS server on loopback that the cluster's CA vouches for, and
// returns its URL. It suits a webhook.
func (w *Workspace) Serve(handler http.Handler) string {
	w.tb.Helper()
	pair, err := w.Cluster.CA.Issue("test-server")
	check(w.tb, err)
	certificate, err := tls.X509KeyPair(pair.Cert, pair.Key)
	check(w.tb, err)

	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2 = true
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.StartTLS()
	w.tb.Cleanup(server.Close)
	return server.URL
}

// MutateWidgets starts an admission webhook that edits the spec of every Widget
// that is written, and returns once the API server calls it.
func (w *Workspace) MutateWidgets(mutate func(spec map[string]any)) {
	w.tb.Helper()
	hook := &specWebhook{mutate: mutate}
	bundle := base64.StdEncoding.EncodeToString(w.Cluster.CA.PEM)
	const file = "widgets.webhook.yaml"
	w.Write(file, fmt.Sprintf(webhookConfiguration, w.Widgets().Group, w.Serve(hook), bundle))
	w.Kubectl("create", "--filename", file)

	var probe unstructured.Unstructured
	probe.SetGroupVersionKind(w.Widgets().GroupVersion().WithKind("Widget"))
	probe.SetName("probe")
	widgets := w.Admin().Resource(w.Widgets()).Namespace(w.Namespace)
	check(w.tb, wait.PollUntilContextTimeout(w.tb.Context(), 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		// Mutation comes before validation, so even a refused probe shows the call.
		_, _ = widgets.Create(ctx, &probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return hook.called.Load(), nil
	}))
}

type specWebhook struct {
	mutate func(spec map[string]any)
	called atomic.Bool
}

func (h *specWebhook) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	h.called.Store(true)
	var review admissionv1.AdmissionReview
	err := json.NewDecoder(request.Body).Decode(&review)
	if err == nil {
		review.Response, err = h.admit(review.Request)
	}
	if err == nil {
		response.Header().Set("Content-Type", "application/json")
		err = json.NewEncoder(response).Encode(review)
	}
	if err != nil {
		http.Error(response, err.Error(), http.StatusInternalServerError)
	}
}

func (h *specWebhook) admit(request *admissionv1.AdmissionRequest) (*admissionv1.AdmissionResponse, error) {
	response := &admissionv1.AdmissionResponse{UID: request.UID, Allowed: true}
	var object struct {
		Spec map[string]any `json:"spec"`
	}
	err := json.Unmarshal(request.Object.Raw, &object)
	if err != nil || object.Spec == nil {
		return response, err
	}
	h.mutate(object.Spec)
	response.PatchType = new(admissionv1.PatchTypeJSONPatch)
	response.Patch, err = json.Marshal([]map[string]any{{"op": "replace", "path": "/spec", "value": object.Spec}})
	return response, err
}
