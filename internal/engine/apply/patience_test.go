package apply_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
)

func TestEachPrerequisiteHasItsOwnPatience(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		noWebhook := apierrors.NewInternalError(errors.New("failed calling webhook"))
		noNamespace := apierrors.NewNotFound(schema.GroupResource{Resource: "namespaces"}, "shop")
		applier := apply.Applier{Run: &run.Run{}, Cluster: func() (*cluster.Client, error) { return nil, target.ErrClusterUnknown }}
		err := applier.Patiently(t.Context(), kinds.Ref{APIVersion: "v1", Kind: "ConfigMap"}, 0, func() error {
			switch waited := time.Since(started); {
			case waited < time.Minute:
				return noWebhook
			case waited < time.Minute+10*time.Second:
				return noNamespace
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}
