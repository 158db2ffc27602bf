// Package crd knows what a CustomResourceDefinition means for its objects.
//
//   - [Define] reads a planned CRD, so that an object can be checked before the cluster has it.
//   - [Assess] tries a change of a CRD on the live objects, and names those that it harms.
//   - A [Migration] moves the stored objects off the versions that a CRD drops.
//   - [Repair] mends managedFields that name a version which blocks an apply.
//
// Pruning, defaulting, validation and CEL are the API server's own code.
package crd

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// ErrIncomplete means that a CRD does not say, or not yet, which kind and versions it defines.
var ErrIncomplete = errors.New("the CRD's group, names, scope or versions are missing or not known yet")

var (
	versionsPath   = tree.At("spec", "versions")
	conversionPath = tree.At("spec", "conversion")
)

// A Definition is a CRD, planned or live. It is safe for concurrent use.
type Definition struct {
	manifest   tree.Object
	kind       schema.GroupKind
	plural     string
	namespaced bool
	versions   []*version
}

// Define reads a CRD, or returns [ErrIncomplete]. It is cheap, because it
// leaves each schema alone until an object needs it. The manifest must not
// change afterwards.
func Define(manifest tree.Object) (*Definition, error) {
	scope := tree.Text(manifest, "spec", "scope")
	d := &Definition{
		manifest:   manifest,
		kind:       schema.GroupKind{Group: tree.Text(manifest, "spec", "group"), Kind: tree.Text(manifest, "spec", "names", "kind")},
		plural:     tree.Text(manifest, "spec", "names", "plural"),
		namespaced: scope == "Namespaced",
	}
	entries, _ := versionsPath.Get(manifest).([]any)
	for _, entry := range entries {
		if entry == nil {
			continue
		}
		source, _ := entry.(tree.Object)
		if tree.Text(source, "name") == "" || tree.HasUnknown([]any{source["served"], source["storage"], source["subresources"]}) {
			return nil, ErrIncomplete
		}
		d.versions = append(d.versions, newVersion(d, source))
	}
	if slices.Contains([]string{d.kind.Group, d.kind.Kind, d.plural, scope}, "") || d.storage() == nil {
		return nil, ErrIncomplete
	}
	return d, nil
}

// GroupKind returns the kind that the CRD defines.
func (d *Definition) GroupKind() schema.GroupKind { return d.kind }

// Serves reports whether the CRD has a version, and serves it.
func (d *Definition) Serves(version string) bool {
	v := d.version(version)
	return v != nil && v.served
}

// Kind returns what the cluster will publish about a version once it has the
// CRD. It reports false if the version is not served, or if its schema is not
// known yet or is one that the server will refuse.
func (d *Definition) Kind(version string) (morph.Kind, bool) {
	if !d.Serves(version) {
		return morph.Kind{}, false
	}
	v := d.version(version)
	published, err := v.published()
	if err != nil {
		return morph.Kind{}, false
	}
	return morph.Kind{Schema: published, Rules: kinds.For(d.kind), Namespaced: d.namespaced, HasStatus: v.hasStatus}, true
}

func (d *Definition) find(match func(*version) bool) *version {
	if at := slices.IndexFunc(d.versions, match); at >= 0 {
		return d.versions[at]
	}
	return nil
}

func (d *Definition) version(name string) *version {
	return d.find(func(v *version) bool { return v.name == name })
}

func (d *Definition) storage() *version {
	return d.find(func(v *version) bool { return v.storage })
}

// nearestToStorage returns the version through which objects are best read and
// written, or nil if none is served.
func (d *Definition) nearestToStorage() *version {
	if storage := d.storage(); storage.served {
		return storage
	}
	return d.find(func(v *version) bool { return v.served })
}

// hasStored reports whether objects may be stored in a version of a live CRD.
func (d *Definition) hasStored(v *version) bool {
	return v.storage || slices.Contains(storedVersions(d.manifest), any(v.name))
}

func storedVersions(live tree.Object) []any {
	names, _ := tree.At("status", "storedVersions").Get(live).([]any)
	return names
}

func (d *Definition) hasWebhook() bool {
	return tree.Text(conversionPath.Get(d.manifest), "strategy") == "Webhook"
}

// prunes is false only for a CRD that dates from apiextensions.k8s.io/v1beta1.
func (d *Definition) prunes() bool {
	return tree.At("spec", "preserveUnknownFields").Get(d.manifest) != true
}

// name is the CRD's own, which kubectl also takes for its objects.
func (d *Definition) name() string { return d.plural + "." + d.kind.Group }
