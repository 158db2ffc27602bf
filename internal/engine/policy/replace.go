package policy

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// Replacing is all that decides, with no help from the server, whether a change may delete an object and create it again.
type Replacing struct {
	// Allowed is replace_on_immutable, and Orphans means deletion_policy = "orphan".
	Allowed *bool
	Orphans bool
	Rules   kinds.Rules
	// Object is the one that would be deleted, or its manifest.
	Object tree.Object
}

// LosesData reports whether the deletion may destroy data, or part a workload from it.
func (r Replacing) LosesData() bool {
	return r.Rules.HoldsData(r.Object) && (!r.Orphans || !r.Rules.SafeToOrphan)
}

// MayReplace reports whether an immutable change may replace the object.
func (r Replacing) MayReplace() bool {
	if r.Allowed != nil {
		return *r.Allowed
	}
	return !r.LosesData()
}

// MayReplaceUnseen is MayReplace where Terraform sees only an update, so that prevent_destroy cannot stop it.
func (r Replacing) MayReplaceUnseen() bool {
	return r.MayReplace() && (r.Allowed != nil || r.Rules.RunsToAnEnd)
}

// expected returns the fields that are expected to be immutable, if the object may be replaced for them.
func (r Replacing) expected(after tree.Object) tree.Paths {
	if !r.MayReplace() {
		return nil
	}
	// The rules get the old values, which decide what is immutable, and also the top-level keys that are new.
	keys := tree.Object{}
	for key := range after {
		keys[key] = nil
	}
	maps.Copy(keys, r.Object)
	return r.Rules.Immutable(keys)
}

// AtRisk returns the fields that are expected to be immutable, and that a manifest changes or does not know
// yet. The manifest is nil while it is wholly unknown.
func (r Replacing) AtRisk(after tree.Object) tree.Paths {
	atRisk := slices.DeleteFunc(slices.Clone(r.expected(after)), func(path tree.Path) bool { return !r.mayChange(path, after) })
	slices.SortFunc(atRisk, func(a, b tree.Path) int { return strings.Compare(a.String(), b.String()) })
	return atRisk
}

func (r Replacing) mayChange(path tree.Path, after tree.Object) bool {
	for depth := range path {
		if after == nil || tree.IsUnknown(path[:depth].Get(after)) {
			return true
		}
	}
	return !tree.Equal(tree.WithoutNulls(path.Get(r.Object)), tree.WithoutNulls(path.Get(after)))
}

// Foresaw reports whether all the fields that the server has refused to change were expected to be immutable.
func (r Replacing) Foresaw(after tree.Object, refused tree.Paths) bool {
	expected := r.expected(after)
	return len(expected) > 0 && !slices.ContainsFunc(refused, func(path tree.Path) bool { return !expected.Overlap(path) })
}
