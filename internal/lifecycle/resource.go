// Package lifecycle refreshes, plans, applies and deletes one manifest. It joins
// the pure packages to the cluster, in plain values, and knows Terraform's
// rules for plans but none of its types.
package lifecycle

import (
	"time"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/internal/wait"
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

// DeletionPolicy says what destroying a resource does.
type DeletionPolicy string

// The values of the deletion_policy argument.
const (
	Background DeletionPolicy = "background"
	Foreground DeletionPolicy = "foreground"
	Orphan     DeletionPolicy = "orphan"
	Keep       DeletionPolicy = "keep"
)

// DefaultManager is the field manager's name unless one is set. It is that of
// hashicorp/kubernetes, whose fields are thereby ours.
const DefaultManager = "Terraform"

// Timeouts are zero where none is set.
type Timeouts struct{ Create, Update, Delete time.Duration }

// Settings are a resource's arguments besides its manifests, with their defaults.
type Settings struct {
	Manager           string
	ForceConflicts    bool
	RevertManualEdits bool
	ComputedFields    tree.Paths
	// SensitiveFields is nil for the kind's default.
	SensitiveFields tree.Paths
	Ownership       Ownership
	DeletionPolicy  DeletionPolicy
	// ReplaceOnImmutable is nil for the kind's default.
	ReplaceOnImmutable *bool
	// Wait is nil without a wait block.
	Wait     *wait.Spec
	Timeouts Timeouts
	// Unknown means that some setting that shapes the plan is not known yet.
	Unknown bool
}

// A Resource is one kubernetes_manifest: its configuration, its plan or its state.
type Resource struct {
	Settings
	// Manifest is an object or unknown. In state that has just come from another
	// provider it may be nil, for the first refresh to fill.
	Manifest any
	// IsText means that the manifest was read from YAML or JSON.
	IsText bool
	// WriteOnly is only ever in a configuration.
	WriteOnly        any
	WriteOnlyVersion any
	Outputs
	Memory Memory
}

// Outputs are the computed attributes.
type Outputs struct {
	Object          any
	SensitiveObject any
}

// manifest returns nil while the manifest is unknown.
func (r *Resource) manifest() tree.Object {
	manifest, _ := r.Manifest.(tree.Object)
	return manifest
}

// lastSeen returns the object as state has it, sensitive parts included.
func (r *Resource) lastSeen() tree.Object {
	return morph.Join(r.Object, r.SensitiveObject)
}

// Ref names the object that a state stands for.
func (r *Resource) Ref() kinds.Ref {
	seen, declared := kinds.RefOf(r.lastSeen()), kinds.RefOf(r.manifest())
	if seen.Name == "" {
		return declared
	}
	if declared.APIVersion != "" {
		seen.APIVersion = declared.APIVersion
	}
	return seen
}

func (r *Resource) uid() string { return kinds.UID(r.lastSeen()) }

// HasManifest reports whether two resources declare the same, nulls apart.
func (r *Resource) HasManifest(other *Resource) bool {
	return tree.Equal(tree.WithoutNulls(r.Manifest), tree.WithoutNulls(other.Manifest))
}
