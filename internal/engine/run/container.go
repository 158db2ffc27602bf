package run

import (
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
)

// A Container is a Namespace or a CRD, with the step that deletes it.
type Container struct {
	Ref kinds.Ref
	Step
}

// Inside names the objects among some contents whose steps match.
func (r *Run) Inside(contents kinds.Contents, match func(Steps) bool) *report.Names {
	names := &report.Names{}
	if contents == (kinds.Contents{}) {
		return names
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var found []string
	for identity, steps := range r.steps {
		if contents.Hold(identity) && match(steps) {
			found = append(found, identity.String())
		}
	}
	for _, name := range slices.Sorted(slices.Values(found)) {
		names.Add(name)
	}
	return names
}

// DeletedAround returns a container of an object that the run has planned to delete for good.
func (r *Run) DeletedAround(object kinds.Identity) (Container, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.deleted {
		if c.Contents.Hold(object) {
			return c, true
		}
	}
	return Container{}, false
}
