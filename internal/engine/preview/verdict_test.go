package preview

import (
	"errors"
	"slices"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/test/kindtest"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/morph"
)

func TestVerdict(t *testing.T) {
	pods := schema.GroupResource{Resource: "pods"}
	var (
		invalid     = dryRunError{apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, "it", nil)}
		refused     = dryRunError{apierrors.NewForbidden(pods, "it", errors.New(`admission webhook "gate" denied the request`))}
		forbidden   = dryRunError{apierrors.NewForbidden(pods, "it", errors.New(`User "reader" cannot patch resource "pods" in API group ""`))}
		noRole      = dryRunError{apierrors.NewNotFound(schema.GroupResource{Resource: "rolebindings"}, "reader")}
		noNamespace = apierrors.NewNotFound(schema.GroupResource{Resource: "namespaces"}, "shop")
		unserved    = &cluster.NotServedError{}
		misspelled  = &cluster.NotServedError{Near: []cluster.Kind{{}}}
		theirs      = &ExistsError{Live: schematest.Object(t, `{metadata: {name: it}}`)}
		written     = &ExistsError{Live: schematest.Object(t, `{metadata: {managedFields: [{manager: Terraform, operation: Apply}]}}`)}
	)
	for name, c := range map[string]struct {
		failure failure
		want    verdict
	}{
		"no failure":                            {failure{}, ignore},
		"no cluster yet":                        {failure{err: target.ErrClusterUnknown, strict: true}, ignore},
		"no namespace yet":                      {failure{err: noNamespace, strict: true}, ignore},
		"invalid":                               {failure{err: invalid}, fail},
		"invalid under a CRD that changes":      {failure{err: invalid, newDefinition: true}, ignore},
		"a misfit under a CRD that changes":     {failure{err: morph.Misfits{{}}, newDefinition: true}, ignore},
		"refused":                               {failure{err: refused}, warn},
		"refused, strictly":                     {failure{err: refused, strict: true}, failStrictly},
		"refused by a policy that changes":      {failure{err: refused, strict: true, newAdmission: true}, warn},
		"refused, after a deletion":             {failure{err: refused, replaces: true}, failEarly},
		"read-only credentials":                 {failure{err: forbidden, strict: true}, warn},
		"a missing role, strictly":              {failure{err: noRole, strict: true}, failStrictly},
		"a role that the run creates":           {failure{err: noRole, strict: true, newReferent: true}, ignore},
		"a kind that may come":                  {failure{err: unserved, mayPassLater: true, replaces: true}, warn},
		"a misspelled kind, after a deletion":   {failure{err: misspelled, mayPassLater: true, replaces: true}, failEarly},
		"someone else's name":                   {failure{err: theirs}, warn},
		"someone else's name, strictly":         {failure{err: theirs, strict: true}, failStrictly},
		"someone else's name, after a deletion": {failure{err: theirs, replaces: true}, failEarly},
		"a name that this plan may free":        {failure{err: written, strict: true, replaces: true}, warn},
	} {
		if got := c.failure.verdict(); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestChangedFields(t *testing.T) {
	manifest := schematest.Object(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: it}, data: {same: a, other: new}}`)
	change, err := intent.NewChange(kindtest.Core(t, "ConfigMap"), intent.Config{Manifest: manifest, Stamp: "shop/a"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	live := schematest.Object(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: it, namespace: default, resourceVersion: "1"}, data: {same: a, other: old, dropped: x}}`)
	answer := change.Whole(live)
	if got := ChangedFields(change, live, answer); !slices.Equal(got, []string{"data.dropped", "data.other"}) {
		t.Errorf("by a dry run: %v", got)
	}
	if got := ChangedFields(change, live, nil); !slices.Equal(got, []string{"data.other"}) {
		t.Errorf("without one: %v", got)
	}
	if got := ChangedFields(change, answer, answer); len(got) > 0 {
		t.Errorf("with nothing to change: %v", got)
	}
}
