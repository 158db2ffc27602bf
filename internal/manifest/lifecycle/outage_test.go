package lifecycle_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

func TestOutageNeverPlansAReplacement(t *testing.T) {
	s := newScene(t)
	const deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: outage}, spec: {replicas: 0, %s
  selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}`
	state := s.create(s.resource(fmt.Sprintf(deployment, "")))
	// The default rollingUpdate blocks this change, so further dry runs look for what must go.
	config := s.resource(fmt.Sprintf(deployment, "strategy: {type: Recreate},"))
	isApply := func(r faultproxy.Request) bool { return r.Method == http.MethodPatch }
	outage := s.proxy.Inject(faultproxy.Rule{When: isApply, Skip: 1, Fault: faultproxy.Status(http.StatusServiceUnavailable)})

	plan, err := s.plan(cluster.WithPatience(t.Context(), time.Millisecond), state, config)
	if outage.Hits() == 0 || plan.Replace || cluster.Reason(err) != cluster.Transient {
		t.Errorf("after %d faults, replace is %v and the error is %v", outage.Hits(), plan.Replace, err)
	}
}
