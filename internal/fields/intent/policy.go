// Package intent decides what to send for one manifest, and what has changed.
// It is pure: it works from the configuration, the state and a live object, and
// makes no request.
//
// A [Change] is the difference between state and configuration. A [Draft] is that change worked out
// against one version of the live object. An [Observation] compares a live object with what state
// declares.
package intent

import (
	"regexp"
	"slices"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Ownership says what a resource may do to its object.
type Ownership string

// The values of the ownership argument.
const (
	Create Ownership = "create"
	Adopt  Ownership = "adopt"
	Patch  Ownership = "patch"
)

// DefaultManager is the field manager's name unless one is set. hashicorp/kubernetes uses the same
// name, so the fields that it has written are ours without a transfer.
const DefaultManager = ownership.Terraform

// A Policy holds the arguments that say how an object is shared with other writers.
type Policy struct {
	Manager           string
	Ownership         Ownership
	ForceConflicts    bool
	RevertManualEdits bool
	ComputedFields    tree.Paths
	// SensitiveFields is nil for the kind's default.
	SensitiveFields tree.Paths
	// ReplaceOnImmutable is nil for the kind's default.
	ReplaceOnImmutable *bool
	Ignored            Ignored
}

// Ignored holds patterns for the keys of annotations and labels whose drift is ignored.
type Ignored struct{ Annotations, Labels []*regexp.Regexp }

// covers reports whether path is an ignored annotation or label, at any depth.
func (i Ignored) covers(path tree.Path) bool {
	if len(path) < 3 || path[len(path)-3] != tree.Key("metadata") {
		return false
	}
	var patterns []*regexp.Regexp
	switch path[len(path)-2] {
	case tree.Key("annotations"):
		patterns = i.Annotations
	case tree.Key("labels"):
		patterns = i.Labels
	}
	key, _ := path[len(path)-1].(tree.Key)
	return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(string(key)) })
}

// leftToOthers returns a test for the fields that others may change without causing drift.
func (p Policy) leftToOthers(kind morph.Kind) func(tree.Path) bool {
	computed := append(kind.Stored(p.ComputedFields), kinds.LastApplied)
	return func(path tree.Path) bool { return computed.Cover(path) || p.Ignored.covers(path) }
}

// withStandIns adds to the computed fields each caBundle of the manifest that holds no certificate,
// since a controller is expected to fill it in.
func (p Policy) withStandIns(kind morph.Kind, manifest tree.Object) Policy {
	if standIns := kind.Rules.StandIns(manifest); len(standIns) > 0 {
		p.ComputedFields = slices.Concat(p.ComputedFields, standIns)
	}
	return p
}

// Document pairs an object with its kind's schema. Its lists must not change while that is in use.
func Document(kind morph.Kind, root tree.Object) ownership.Document {
	return ownership.Document{Root: root, Schema: kind.Schema}.Indexed()
}

// Refit fits a manifest that the cluster has accepted before, and ignores any misfit. If the schema
// has changed since, the next write reports that.
func Refit(kind morph.Kind, manifest tree.Object) tree.Object {
	fitted, _ := kind.Fit(manifest)
	return fitted
}
