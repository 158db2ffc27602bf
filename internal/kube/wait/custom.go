package wait

import (
	"cmp"
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// vitalSigns are the conditions by which a kind without Ready says that it does not work.
var vitalSigns = []string{"Accepted", "Programmed", "Available", "Synced", "Healthy"}

// customUnready mends kstatus, which takes a custom resource for ready before
// its controller has said a word, and does not see that a condition is stale.
func customUnready(live tree.Object, schema *openapi.Schema) (string, *failure) {
	for _, decisive := range []string{"Stalled", "Ready"} {
		condition := kinds.Condition(live, decisive)
		if stale := staleCondition(live, condition); statusOf(condition) == "True" && stale != "" {
			return stale, nil
		}
	}
	seen, failed := byKstatus(live)
	needed := firstUnmet(live, rulesOf(live).needs)
	switch {
	case failed != nil:
		return seen, failed
	case kinds.Condition(live, "Ready") != nil:
		return cmp.Or(staleStatus(live), Condition{"Ready", "True"}.unmet(live), needed, unsynced(live), seen), nil
	case isPolicy(live, schema):
		return policyAccepted(live), nil
	}
	return cmp.Or(staleStatus(live), needed, seen, firstFalse(live, vitalSigns...), unreported(live, schema)), nil
}

func firstUnmet(live tree.Object, types []string) string {
	for _, conditionType := range types {
		if seen := (Condition{conditionType, "True"}).unmet(live); seen != "" {
			return seen
		}
	}
	return ""
}

func firstFalse(live tree.Object, types ...string) string {
	for _, conditionType := range types {
		if statusOf(kinds.Condition(live, conditionType)) == "False" {
			return Condition{conditionType, "True"}.mismatch(live)
		}
	}
	return ""
}

// unsynced sees through Crossplane's Ready, which stays true while a change
// cannot be made. Its kinds are in any group, so only the condition tells them.
func unsynced(live tree.Object) string {
	synced := kinds.Condition(live, "Synced")
	if synced == nil || synced["reason"] == "ReconcilePaused" {
		return ""
	}
	return cmp.Or(staleCondition(live, synced), firstFalse(live, "Synced"))
}

// unreported asks for a condition of this generation, if the schema has room
// for any. Unknown does not count: a CRD may give that as a default.
func unreported(live tree.Object, schema *openapi.Schema) string {
	conditions := listAt(live, conditionsPath)
	reported := slices.ContainsFunc(conditions, func(condition any) bool {
		return statusOf(condition) != "Unknown" && staleCondition(live, condition) == ""
	})
	switch {
	case reported || len(conditions) == 0 && !schema.At(statusPath).Names("conditions"):
		return ""
	case len(conditions) == 0:
		return "it reports no conditions"
	}
	return "its conditions are all unknown or of an older generation"
}
