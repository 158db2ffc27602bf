package run

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

// WillWrite reports whether this is a plan that has a write for any object that matches.
func (r *Run) WillWrite(match func(kinds.Identity) bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for identity, steps := range r.steps {
		isPlanned := steps.Has(func(step Step) bool { return step.Action.Writes() }) && !steps.Has(func(step Step) bool { return step.Done })
		if isPlanned && match(identity) {
			return !r.Applying.Load()
		}
	}
	return false
}

// DefinedKinds returns those of the CRDs that this run has planned or written.
func (r *Run) DefinedKinds() (defined []schema.GroupVersionKind) {
	for key := range r.definitions.Range {
		if kind, _ := key.(schema.GroupVersionKind); kind.Version != anyVersion {
			defined = append(defined, kind)
		}
	}
	return defined
}
