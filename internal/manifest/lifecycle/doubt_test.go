package lifecycle_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

func TestFailedAdoptionSaysThatItMayHaveTakenEffect(t *testing.T) {
	s := newScene(t)
	s.create(s.resource(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.doubt.example.com}, spec: {
  group: doubt.example.com, scope: Cluster, names: {kind: Widget, plural: widgets},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`))
	const widget = `{apiVersion: doubt.example.com/v1, kind: Widget, metadata: {name: it}, spec: {%s}}`
	s.write("operator", fmt.Sprintf(widget, "a: 1"))
	config := s.resource(fmt.Sprintf(widget, "b: 2"))
	config.Policy.Ownership = intent.Adopt

	// The answer is lost, the repeats meet a webhook that is down, and at last even discovery fails.
	lost := s.proxy.Inject(faultproxy.Rule{When: faultproxy.IsWrite, Times: 1, Fault: faultproxy.Afterwards(faultproxy.Abort)})
	s.proxy.Inject(faultproxy.Rule{When: faultproxy.IsWrite, Fault: func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusInternalServerError)
		fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 500, "message": "failed calling webhook"}`)
	}})
	isLateDiscovery := func(r faultproxy.Request) bool { return lost.Hits() > 0 && r.Path == "/apis/doubt.example.com/v1" }
	s.proxy.Inject(faultproxy.Rule{When: isLateDiscovery, Fault: faultproxy.Status(http.StatusBadRequest)})

	if _, err := s.run().Create(t.Context(), config); !strings.Contains(fmt.Sprint(err), "may have taken effect") {
		t.Errorf("got %v", err)
	}
}
