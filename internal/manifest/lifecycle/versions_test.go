package lifecycle_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/faultproxy"
)

// The two versions of an autoscaler name its target differently.
func TestFieldsOfAnotherVersionFollowARenamedManager(t *testing.T) {
	s := newScene(t)
	const autoscaler = `{apiVersion: autoscaling/%s, kind: HorizontalPodAutoscaler, metadata: {name: versions},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3, %s}}`
	state := s.create(s.resource(fmt.Sprintf(autoscaler, "v1", "targetCPUUtilizationPercentage: 30")))
	config := s.resource(fmt.Sprintf(autoscaler, "v2", ""))
	config.Policy.Manager = "renamed"
	s.proxy.Inject(faultproxy.Rule{When: faultproxy.IsWrite, Fault: func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		body, _ := io.ReadAll(r.Body)
		if strings.Contains(string(body), "f:targetCPUUtilizationPercentage") {
			t.Errorf("a field of v1 is transferred into an entry of v2: %s", body)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		server.ServeHTTP(w, r)
	}})
	_, err := s.run().Update(t.Context(), state, config)
	s.check(err)
	if managers := fmt.Sprint(s.live(config, "metadata.managedFields")); strings.Contains(managers, "manager:Terraform") {
		t.Errorf("the old manager still holds fields: %s", managers)
	}
}
