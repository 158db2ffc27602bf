package ownership

import (
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// StampOf returns the stamp that an object bears, or "".
func StampOf(live tree.Object) kinds.Stamp {
	return kinds.Stamp(strings.TrimSuffix(Noted(live, kinds.StampAnnotation), kinds.KeptSuffix))
}

// KeptByManifest reports whether an object's stamp has [kinds.KeptSuffix].
func KeptByManifest(live tree.Object) bool {
	return strings.HasSuffix(Noted(live, kinds.StampAnnotation), kinds.KeptSuffix)
}

// Noted returns one of the provider's own annotations, or "". One that only updates by others hold is void:
// `kubectl rollout undo` and some controllers copy old annotations back.
func Noted(live tree.Object, key string) string {
	text, isCopy := tree.Text(kinds.Annotations.Get(live), key), false
	if text == "" {
		return ""
	}
	field := tree.At("fieldsV1", "f:metadata", "f:annotations", "f:"+key)
	for _, entry := range LedgerOf(live) {
		if field.Get(tree.Object(entry)) == nil {
			continue
		}
		// We update in two cases: to hand an object over, under any name, and to create one in an aggregated API.
		mayBeOurs := text == string(kinds.HandedOver) && !byHand(entry.Manager()) || entry.Manager() == Terraform
		if entry.text("operation") == "Apply" || mayBeOurs {
			return text
		}
		isCopy = true
	}
	if isCopy {
		return ""
	}
	return text
}
