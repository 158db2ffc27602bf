package lifecycle_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/tree"
)

func TestCRDUpdateThatIsNotServedIsPlannedAgain(t *testing.T) {
	s := newScene(t)
	const definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.unserved.example.com}, spec: {
  group: unserved.example.com, scope: Cluster, names: {kind: Widget, plural: widgets}, versions: [
  {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}},
  {name: v2, served: %v, storage: false, schema: {openAPIV3Schema: {type: object}}}]}}`
	state, config := s.create(s.resource(fmt.Sprintf(definition, false))), s.resource(fmt.Sprintf(definition, true))
	ctx, interrupt := context.WithCancel(t.Context())
	s.proxy.Inject(faultproxy.Rule{When: faultproxy.Path("/apis/unserved.example.com/v2"), Fault: func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		interrupt()
		faultproxy.Stall(w, r, server)
	}})
	outcome, err := s.run().Update(ctx, state, config)
	if err == nil {
		t.Fatal("the update did not fail")
	}
	state = config
	state.Outputs, state.Memory = outcome.Outputs, outcome.Memory
	if plan, err := s.plan(t.Context(), state, config); err != nil || !tree.IsUnknown(plan.Outputs.SensitiveObject) {
		t.Errorf("the next plan is empty, or fails: %v", err)
	}
}
