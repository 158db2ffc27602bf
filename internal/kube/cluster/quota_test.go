package cluster

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

func TestQuotaIsWaitedFor(t *testing.T) {
	quotas := schema.GroupResource{Resource: "resourcequotas"}
	race := apierrors.NewConflict(quotas, "limits", errors.New("the object has been modified"))
	for name, test := range map[string]struct {
		object  kinds.Ref
		answer  error
		retried bool
		reason  Failure
	}{
		"a lost race":               {kinds.Ref{Kind: "Secret", Name: "limits"}, race, true, Other},
		"the same, for a new quota": {kinds.Ref{Kind: "ResourceQuota", Name: "other"}, race, true, Other},
		"a conflict of the quota":   {kinds.Ref{Kind: "ResourceQuota", Name: "limits"}, race, false, ObjectConflict},
		"no count yet":              {kinds.Ref{Kind: "Secret", Name: "a"}, answered(403, `secrets "a" is forbidden: status unknown for quota: limits`), true, Refused},
		"no room":                   {kinds.Ref{Kind: "Secret", Name: "a"}, answered(403, `secrets "a" is forbidden: exceeded quota: limits`), false, Refused},
	} {
		synctest.Test(t, func(t *testing.T) {
			tries := 0
			_, err := call(t.Context(), inContactWith(succeeding), operation{writes: true, object: test.object}, func(context.Context) (struct{}, error) {
				tries++
				return struct{}{}, test.answer
			})
			if tries > 1 != test.retried || Reason(err) != test.reason || Uncertain(err) {
				t.Errorf("%s: got %v after %d tries, uncertain: %t", name, err, tries, Uncertain(err))
			}
		})
	}
}
