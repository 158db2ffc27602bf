package lifecycle_test

import (
	"fmt"
	"strings"
	"testing"
)

// The two versions of an autoscaler name its target differently.
func TestFieldsOfAnotherVersionFollowARenamedManager(t *testing.T) {
	s := newScene(t)
	const autoscaler = `{apiVersion: autoscaling/%s, kind: HorizontalPodAutoscaler, metadata: {name: versions},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3, %s}}`
	state := s.create(s.resource(fmt.Sprintf(autoscaler, "v1", "targetCPUUtilizationPercentage: 30")))
	config := s.resource(fmt.Sprintf(autoscaler, "v2", ""))
	config.Policy.Manager = "renamed"
	_, err := s.run().Update(t.Context(), state, config)
	s.check(err)
	if s.live(state, "spec.targetCPUUtilizationPercentage") == int64(30) {
		t.Error("the dropped target is still there")
	}
	if managers := fmt.Sprint(s.live(config, "metadata.managedFields")); strings.Contains(managers, "manager:Terraform") {
		t.Errorf("the old manager still holds fields: %s", managers)
	}
}
