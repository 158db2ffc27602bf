package intent

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Prediction tells, with no help from the server, whether an update may need a new object.
type Prediction struct {
	Policy Policy
	Rules  kinds.Rules
	// Before is the manifest in state. After is the configured one, and nil while that is unknown.
	Before, After tree.Object
}

// expected returns the fields that are expected to be immutable, if the object may be replaced for them.
func (p Prediction) expected() tree.Paths {
	if p.Policy.Ownership == Patch || !p.Policy.MayReplace(p.Rules, p.Before) {
		return nil
	}
	// The rules get the values of Before, which decide what is immutable, and also the top-level keys that
	// After adds.
	keys := tree.Object{}
	for key := range p.After {
		keys[key] = nil
	}
	maps.Copy(keys, p.Before)
	return p.Rules.Immutable(keys)
}

// AtRisk returns the fields that are expected to be immutable, and that change or are not known yet.
func (p Prediction) AtRisk() tree.Paths {
	var atRisk tree.Paths
	for _, path := range p.expected() {
		if p.mayChange(path) {
			atRisk = append(atRisk, path)
		}
	}
	slices.SortFunc(atRisk, func(a, b tree.Path) int { return strings.Compare(a.String(), b.String()) })
	return atRisk
}

func (p Prediction) mayChange(path tree.Path) bool {
	for depth := range path {
		if p.After == nil || tree.IsUnknown(path[:depth].Get(p.After)) {
			return true
		}
	}
	return !tree.Equal(tree.WithoutNulls(path.Get(p.Before)), tree.WithoutNulls(path.Get(p.After)))
}

// Foresaw reports whether all the fields that the server has refused to change were expected to be immutable.
func (p Prediction) Foresaw(refused tree.Paths) bool {
	expected := p.expected()
	return len(expected) > 0 && !slices.ContainsFunc(refused, func(path tree.Path) bool { return !expected.Overlap(path) })
}
