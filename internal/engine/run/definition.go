package run

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/crd"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Definition is what this run is doing to the CRD behind one version of a
// kind. Objects learn of it in time only if they depend on the CRD.
type Definition struct {
	// Pending means that a change to this version is planned but not written yet. The server still checks
	// objects against the old CRD, so its answers about them do not count.
	Pending bool
	// Changing means that, in addition, this is Terraform's first plan, which is free to promise less
	// about those objects.
	Changing bool
	// Planned is the pending CRD, or nil if too little of it is known.
	Planned *crd.Definition
	// Written is when this run wrote it.
	Written time.Time
}

// CatchUp is how long the server may go on judging objects by their CRD's previous version.
const CatchUp = 5 * time.Second

// IsFresh reports whether the server may not have caught up with the CRD yet.
func (d Definition) IsFresh() bool { return time.Since(d.Written) < CatchUp }

// anyVersion stands for all versions of a kind whose CRD is not known yet.
const anyVersion = ""

// Definition returns what this run is doing to the CRD of an object's kind.
func (r *Run) Definition(ref kinds.Ref) Definition {
	entry, found := r.definitions.Load(ref.GroupVersionKind())
	if !found {
		entry, _ = r.definitions.Load(ref.GroupKind().WithVersion(anyVersion))
	}
	definition, _ := entry.(Definition)
	return definition
}

// A DefinitionPlan is a planned write of an object that may be a CRD.
type DefinitionPlan struct {
	// Before is the manifest in state, and nil on create. After is nil while it is unknown.
	Before, After tree.Object
	// First means that this is Terraform's first plan of an update.
	First bool
}

// PlanDefinition records the versions whose objects a planned write would judge differently.
func (r *Run) PlanDefinition(plan DefinitionPlan) {
	defined := slices.Concat(definedBy(plan.Before), definedBy(plan.After))
	if len(defined) == 0 {
		return
	}
	pending := Definition{Pending: true, Changing: plan.First}
	pending.Planned, _ = crd.Define(plan.After)
	for _, kind := range defined {
		if plan.After == nil || tree.HasUnknown(tree.At("spec", "versions").Get(plan.After)) {
			r.definitions.Store(kind.GroupKind().WithVersion(anyVersion), pending)
		}
		if plan.Before == nil || plan.After == nil || crd.Alters(plan.Before, plan.After, kind.Version) {
			r.definitions.Store(kind, pending)
		}
	}
}

// WroteDefinition records that the cluster now serves what a live object defines, if it is a CRD.
func (r *Run) WroteDefinition(live tree.Object) {
	for _, kind := range definedBy(live) {
		r.definitions.Delete(kind.GroupKind().WithVersion(anyVersion))
		r.definitions.Store(kind, Definition{Written: time.Now()})
	}
}

func definedBy(object tree.Object) []schema.GroupVersionKind {
	if defines := kinds.For(kinds.RefOf(object).GroupKind()).Defines; defines != nil {
		return defines(object)
	}
	return nil
}
