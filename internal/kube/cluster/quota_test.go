package cluster

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestQuotaIsWaitedFor(t *testing.T) {
	quotas := schema.GroupResource{Resource: "resourcequotas"}
	race := apierrors.NewConflict(quotas, "limits", errors.New("the object has been modified"))
	for name, test := range map[string]struct {
		action  string
		answer  error
		retried bool
		reason  Failure
	}{
		"a lost race":               {"patch Secret shop/limits", race, true, Other},
		"the same, for a new quota": {"patch ResourceQuota shop/other", race, true, Other},
		"a conflict of the quota":   {"patch ResourceQuota shop/limits", race, false, ObjectConflict},
		"no count yet":              {"patch Secret shop/a", answered(403, `secrets "a" is forbidden: status unknown for quota: limits`), true, Refused},
		"no room":                   {"patch Secret shop/a", answered(403, `secrets "a" is forbidden: exceeded quota: limits`), false, Refused},
	} {
		synctest.Test(t, func(t *testing.T) {
			tries := 0
			_, err := call(t.Context(), inContactWith(succeeding), test.action, func(context.Context) (struct{}, error) {
				tries++
				return struct{}{}, test.answer
			})
			if tries > 1 != test.retried || Reason(err) != test.reason || Uncertain(err) {
				t.Errorf("%s: got %v after %d tries, uncertain: %t", name, err, tries, Uncertain(err))
			}
		})
	}
}
