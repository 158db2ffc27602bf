package kinds

import (
	"strings"

	"terraform-provider-kubernetes/internal/tree"
)

// HeldUpBy says what keeps a deleted object from going. A Namespace has finalizers in its spec too.
func HeldUpBy(live tree.Object) string {
	var names []string
	for _, parent := range []string{"metadata", "spec"} {
		for _, place := range tree.At(parent, "finalizers").Child(tree.Every{}).Expand(live) {
			name, _ := tree.ScalarText(place.Get(live))
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "its grace period"
	}
	text := "the finalizers " + strings.Join(names, ", ")
	for _, remaining := range []string{"NamespaceContentRemaining", "NamespaceFinalizersRemaining", "NamespaceDeletionDiscoveryFailure"} {
		if condition := Condition(live, remaining); condition["status"] == "True" {
			text += " (" + tree.Text(condition, "message") + ")"
		}
	}
	return text
}
