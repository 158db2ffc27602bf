package bundle

import (
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/tree"
)

// Install files are written for kubectl and Helm, and count on some of their habits.

// habitsOf returns the arguments that a manifest implies.
func habitsOf(ref kinds.Ref, manifest tree.Object) Arguments {
	var implied Arguments
	if deletesItself := kinds.For(ref.GroupKind()).DeletesItself; deletesItself != nil && deletesItself(manifest) {
		implied.RunOnce = new(true)
	}
	if kinds.HasKeepAnnotation(manifest) {
		implied.Deletion = removal.Keep
	}
	return implied
}

// isIdleHook reports whether Helm runs an object only on a test, a deletion or a rollback.
func isIdleHook(manifest tree.Object) bool {
	events := strings.FieldsFunc(annotation(manifest, "helm.sh/hook"), func(r rune) bool { return r == ',' || r == ' ' })
	return len(events) > 0 && !slices.ContainsFunc(events, func(event string) bool {
		return !strings.HasPrefix(event, "test") && !strings.HasSuffix(event, "-delete") && !strings.HasSuffix(event, "-rollback")
	})
}

func annotation(manifest tree.Object, key string) string {
	return strings.ToLower(strings.TrimSpace(tree.Text(manifest, "metadata", "annotations", key)))
}
