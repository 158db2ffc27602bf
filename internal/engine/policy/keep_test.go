package policy_test

import (
	"testing"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/test/schematest"
)

func TestAnnotationsKeep(t *testing.T) {
	const argo = "argocd.argoproj.io/sync-options: "
	for annotation, want := range map[string][3]policy.Reason{
		"a: keep":                                {},
		"helm.sh/resource-policy: ' Keep'":       {policy.Destroy: policy.ByHelm, policy.Pruning: policy.ByHelm, policy.Replacement: policy.ByHelm},
		argo + "Prune=false":                     {policy.Pruning: policy.ByNoPruning, policy.Replacement: policy.ByNoPruning},
		argo + "'Validate=false, Delete=false'":  {policy.Destroy: policy.ByNoDestroy, policy.Replacement: policy.ByNoDestroy},
		argo + "'Prune=false,Delete=false'":      {policy.Destroy: policy.ByNoDestroy, policy.Pruning: policy.ByNoPruning, policy.Replacement: policy.ByNoPruning},
		argo + "'PruneLast=false,Replace=false'": {},
	} {
		asks := policy.AsksOf(schematest.Object(t, "{metadata: {annotations: {"+annotation+"}}}"))
		for departure, want := range want {
			if got := policy.WhyStays(policy.Keeping{Departure: policy.Departure(departure), Asks: asks}); got != want {
				t.Errorf("%s, in departure %d: got %q, want %q", annotation, departure, got, want)
			}
			if when := policy.WhenDeleted(policy.Keeping{Asks: asks}); policy.Departure(departure) != policy.Replacement && when.Covers(policy.Departure(departure)) != (want == "") {
				t.Errorf("%s, in departure %d: it is published as %q", annotation, departure, when)
			}
		}
	}
}

func TestEachFactKeepsAlone(t *testing.T) {
	for k, want := range map[policy.Keeping]policy.Reason{
		{}: "", {Argument: true}: policy.ByArgument, {Permanent: true}: policy.Permanent, {HoldsKept: true}: policy.HoldsKept, {Unconsented: true}: policy.Unconsented,
	} {
		for _, k.Departure = range []policy.Departure{policy.Destroy, policy.Pruning, policy.Replacement} {
			if got := policy.WhyStays(k); got != want {
				t.Errorf("%+v: got %q, want %q", k, got, want)
			}
		}
	}
}
