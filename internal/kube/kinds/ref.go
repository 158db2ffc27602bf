package kinds

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"terraform-provider-kubernetes/internal/tree"
)

// DefaultNamespace is where a namespaced object goes if it names none.
const DefaultNamespace = "default"

// A Ref names one object, at one version of its API group.
type Ref struct {
	APIVersion string
	Kind       string
	Namespace  string
	Name       string
}

// RefOf returns the name that an object gives itself. What is missing or
// unknown is empty.
func RefOf(object tree.Object) Ref {
	// YAML makes a number of a name such as 2024.
	name, _ := tree.ScalarText(tree.At("metadata", "name").Get(object))
	namespace, _ := tree.ScalarText(tree.At("metadata", "namespace").Get(object))
	return Ref{
		APIVersion: tree.Text(object, "apiVersion"),
		Kind:       tree.Text(object, "kind"),
		Namespace:  namespace,
		Name:       name,
	}
}

// GroupVersionKind returns the kind that r belongs to.
func (r Ref) GroupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
}

// GroupKind returns the kind that r belongs to, at no version.
func (r Ref) GroupKind() schema.GroupKind {
	return r.GroupVersionKind().GroupKind()
}

// Scoped returns r with the namespace that the server will give it.
func (r Ref) Scoped(namespaced bool) Ref {
	switch {
	case !namespaced:
		r.Namespace = ""
	case r.Namespace == "":
		r.Namespace = DefaultNamespace
	}
	return r
}

// An Identity is what two refs share if they name the same object.
type Identity struct {
	schema.GroupKind
	Namespace string
	Name      string
}

// Identity returns r without its version.
func (r Ref) Identity() Identity {
	return Identity{GroupKind: r.GroupKind(), Namespace: r.Namespace, Name: r.Name}
}

// String names the object for people, as [Ref.String] does.
func (i Identity) String() string {
	return Ref{Kind: i.Kind, Namespace: i.Namespace, Name: i.Name}.String()
}

// Stub returns the smallest manifest that has r's name.
func (r Ref) Stub() tree.Object {
	metadata := tree.Object{"name": r.Name}
	if r.Namespace != "" {
		metadata["namespace"] = r.Namespace
	}
	return tree.Object{"apiVersion": r.APIVersion, "kind": r.Kind, "metadata": metadata}
}

// String names the object for people: Deployment shop/web.
func (r Ref) String() string {
	if r.Namespace == "" {
		return strings.TrimSpace(r.Kind + " " + r.Name)
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// CheckName refuses a name or namespace that would change a request's path.
// All other rules for names are the server's.
func CheckName(name string) error {
	if faults := content.IsPathSegmentName(name); len(faults) > 0 {
		return fmt.Errorf("%q %s", name, strings.Join(faults, " and "))
	}
	return nil
}

// CheckAPIVersion refuses what is neither a version nor a group and a version.
func CheckAPIVersion(apiVersion string) error {
	gv, err := schema.ParseGroupVersion(apiVersion)
	if err != nil || len(validation.IsDNS1123Label(gv.Version)) > 0 ||
		strings.Contains(apiVersion, "/") && len(validation.IsDNS1123Subdomain(gv.Group)) > 0 {
		return fmt.Errorf(`%q is not an API version such as "v1" or "apps/v1"`, apiVersion)
	}
	return nil
}

// IsControlled reports whether another object's controller owns an object, as
// a ReplicaSet owns its Pods.
func IsControlled(object tree.Object) bool {
	owners, _ := tree.At("metadata", "ownerReferences").Get(object).([]any)
	return slices.ContainsFunc(owners, func(owner any) bool { return tree.At("controller").Get(owner) == true })
}

// UID returns an object's uid, or "".
func UID(object tree.Object) string {
	return tree.Text(object, "metadata", "uid")
}

// IsTerminating reports whether an object is being deleted.
func IsTerminating(object tree.Object) bool {
	return tree.Text(object, "metadata", "deletionTimestamp") != ""
}

// Naming holds the places in a manifest that name its object.
var Naming = tree.Paths{tree.At("apiVersion"), tree.At("kind"), NamePath, NamespacePath}

// IsNamed reports whether no part of a manifest's name is unknown. A part may still be missing.
func IsNamed(manifest tree.Object) bool {
	return manifest != nil && !tree.IsUnknown(manifest["metadata"]) &&
		!slices.ContainsFunc(Naming, func(part tree.Path) bool { return tree.IsUnknown(part.Get(manifest)) })
}
