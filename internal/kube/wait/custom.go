package wait

import (
	"cmp"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// customUnready stands in for kstatus, which takes a custom resource for ready
// unless a Ready, Reconciling or Stalled condition says that it is not.
func customUnready(live tree.Object, schema *openapi.Schema) (string, *failure) {
	if conditions := conditionsPath.Get(live); isSilent(live) && !tree.IsZero(conditions) {
		return "its status is unusual", unconventional("status.conditions is no list")
	}
	if stalled := kinds.Condition(live, "Stalled"); statusOf(stalled) == "True" {
		if stale := staleCondition(live, stalled); stale != "" {
			return stale, nil
		}
		return "it has failed", givenUp(describeCondition(stalled))
	}
	rules := rulesOf(live)
	// The object's own word comes first, as some controllers advance the generation only when they succeed.
	seen := cmp.Or(ownWord(live, schema), staleStatus(live), firstUnmet(live, rules.needs))
	if seen == "" && rules.besides != nil {
		seen = rules.besides(live)
	}
	return seen, nil
}

// ownWord lets a Ready condition speak for the whole object. Without one, all signs count.
func ownWord(live tree.Object, schema *openapi.Schema) string {
	switch {
	case kinds.Condition(live, "Ready") != nil:
		return cmp.Or(Condition{"Ready", "True"}.unmet(live), unless("Reconciling")(live), unsynced(live))
	case isRoute(live, schema):
		return routeAccepted(live)
	case isPolicy(live, schema):
		return policyAccepted(live)
	}
	return cmp.Or(staleStatus(live), troubled(live), shortfall(live, schema), unreported(live, schema))
}

func firstUnmet(live tree.Object, types []string) string {
	for _, conditionType := range types {
		if seen := (Condition{conditionType, "True"}).unmet(live); seen != "" {
			return seen
		}
	}
	return ""
}

// unless is the rule that a condition is not true.
func unless(conditionType string) rule {
	return func(live tree.Object) string {
		if condition := kinds.Condition(live, conditionType); statusOf(condition) == "True" {
			return describeCondition(condition)
		}
		return ""
	}
}

// unsynced sees through Crossplane's Ready, which stays true while a change
// cannot be made. Its kinds are in any group, so only the condition tells them.
func unsynced(live tree.Object) string {
	synced := kinds.Condition(live, "Synced")
	if synced == nil || synced["reason"] == "ReconcilePaused" {
		return ""
	}
	if stale := staleCondition(live, synced); stale != "" || statusOf(synced) != "False" {
		return stale
	}
	return describeCondition(synced)
}
