package wait

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

var conditionsPath = tree.At("status", "conditions")

// unmet says what the object shows in place of the condition, or "" if it holds.
func (c Condition) unmet(live tree.Object) string {
	if found := kinds.Condition(live, c.Type); found != nil {
		return cmp.Or(staleCondition(live, found), c.mismatch(live))
	}
	return c.mismatch(live)
}

// mismatch is unmet without regard to generations.
func (c Condition) mismatch(live tree.Object) string {
	switch found := kinds.Condition(live, c.Type); {
	case found == nil:
		return noSuchCondition(live, c.Type)
	case !strings.EqualFold(statusOf(found), c.Status): // HCL turns an unquoted true into "true".
		return describeCondition(found)
	}
	return ""
}

func describeCondition(condition any) string {
	return joinWords(tree.Text(condition, "type")+" is "+cmp.Or(statusOf(condition), "reported"), reasonOf(condition))
}

func noSuchCondition(live tree.Object, wanted string) string {
	var types []string
	for _, condition := range listAt(live, conditionsPath) {
		types = append(types, tree.Text(condition, "type"))
	}
	if len(types) == 0 {
		return "it reports no conditions"
	}
	return "it reports " + strings.Join(types, ", ") + ", but not " + wanted
}

func statusOf(condition any) string {
	status, _ := tree.ScalarText(tree.At("status").Get(condition))
	return status
}

// reasonOf returns the reason and message of a condition, an event or a container's state.
func reasonOf(entry any) string {
	return joinWords(tree.Text(entry, "reason"), strings.TrimSpace(tree.Text(entry, "message")))
}

func joinWords(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func listAt(root any, path tree.Path) []any {
	list, _ := path.Get(root).([]any)
	return list
}
