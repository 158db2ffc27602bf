package ownership

import (
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// stampField is where an entry that holds the stamp has it.
var stampField = tree.At("fieldsV1", "f:metadata", "f:annotations", "f:"+kinds.StampAnnotation)

// StampOf returns the stamp that an object bears, or "". One that only updates by others hold is void:
// `kubectl rollout undo` and some controllers copy old annotations back.
func StampOf(live tree.Object) kinds.Stamp {
	text, _ := kinds.StampPath.Get(live).(string)
	stamp, isCopy := kinds.Stamp(text), false
	if stamp == "" {
		return ""
	}
	for _, entry := range LedgerOf(live) {
		if stampField.Get(tree.Object(entry)) == nil {
			continue
		}
		// We update in two cases: to hand an object over, under any name, and to create one in an aggregated API.
		mayBeOurs := stamp == kinds.HandedOver && !byHand(entry.Manager()) || entry.Manager() == Terraform
		if entry.text("operation") == "Apply" || mayBeOurs {
			return stamp
		}
		isCopy = true
	}
	if isCopy {
		return ""
	}
	return stamp
}
