package policy_test

import (
	"testing"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/test/schematest"
)

func TestWhatMayBeReplaced(t *testing.T) {
	const database = "{apiVersion: apps/v1, kind: StatefulSet, spec: {volumeClaimTemplates: [{}]}}"
	for name, c := range map[string]struct {
		object string
		given  policy.Replacing
		// inUpdate is for a resource whose plan shows only an update.
		may, inUpdate bool
	}{
		"a Deployment":                {object: "{apiVersion: apps/v1, kind: Deployment}", may: true},
		"a Job":                       {object: "{apiVersion: batch/v1, kind: Job}", may: true, inUpdate: true},
		"a Job that forbids it":       {object: "{apiVersion: batch/v1, kind: Job}", given: policy.Replacing{Allowed: new(false)}},
		"a claim":                     {object: "{apiVersion: v1, kind: PersistentVolumeClaim}"},
		"an orphaning claim":          {object: "{apiVersion: v1, kind: PersistentVolumeClaim}", given: policy.Replacing{Orphans: true}},
		"a custom object":             {object: "{apiVersion: example.com/v1, kind: Widget}"},
		"one that allows it":          {object: "{apiVersion: example.com/v1, kind: Widget}", given: policy.Replacing{Allowed: new(true)}, may: true, inUpdate: true},
		"a StatefulSet with no claim": {object: "{apiVersion: apps/v1, kind: StatefulSet}", may: true},
		"one with claims":             {object: database},
		"one that orphans them":       {object: database, given: policy.Replacing{Orphans: true}, may: true},
		"and forbids it all the same": {object: database, given: policy.Replacing{Orphans: true, Allowed: new(false)}},
	} {
		c.given.Object = schematest.Object(t, c.object)
		c.given.Rules = kinds.For(kinds.RefOf(c.given.Object).GroupKind())
		if may, inUpdate := c.given.MayReplace(), c.given.MayReplaceUnseen(); may != c.may || inUpdate != c.inUpdate {
			t.Errorf("%s: got %t, and %t in an update", name, may, inUpdate)
		}
	}
}

func TestWhatIsAtRisk(t *testing.T) {
	for name, c := range map[string]struct {
		after   string
		allowed *bool
		want    string
	}{
		"a mutable field is unknown":    {after: `{spec: {selector: {a: x}, replicas: "?"}}`},
		"an immutable field is unknown": {after: `{spec: {selector: {a: "?"}}}`, want: "spec.selector"},
		"it changes":                    {after: `{spec: {selector: {a: z}}}`, want: "spec.selector"},
		"it lies inside an unknown":     {after: `{spec: "?"}`, want: "spec.selector"},
		"the manifest is unknown":       {after: `"?"`, want: "spec.selector"},
		"replacing is forbidden":        {after: `"?"`, allowed: new(false)},
	} {
		r := policy.Replacing{
			Allowed: c.allowed, Rules: kinds.For(kinds.Ref{APIVersion: "apps/v1", Kind: "Deployment"}.GroupKind()),
			Object: schematest.Object(t, `{spec: {selector: {a: x}, replicas: 1}}`),
		}
		if got := r.AtRisk(schematest.Object(t, c.after)).String(); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
