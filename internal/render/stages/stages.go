// Package stages splits a stream of manifests into the stages in which it can
// be applied, keyed for Terraform's for_each.
package stages

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// A Bundle holds the objects of a stream as JSON text, which costs Terraform
// far less than objects do. No map is nil.
type Bundle struct {
	Definitions, Objects, Secrets, Interceptors map[string]string
}

// Split reads a YAML or JSON stream into stages. Objects that name no namespace
// get the given one, unless it is empty or their kind is known to have none. A hook that
// runs only at a test, a rollback, a failure or a deletion is left out.
func Split(text, namespace string) (Bundle, error) {
	if err := CheckNamespace(namespace); err != nil {
		return Bundle{}, err
	}
	documents, err := stream.ReadStream(text)
	if err != nil {
		return Bundle{}, err
	}
	documents = slices.DeleteFunc(documents, func(document stream.Document) bool {
		h, _ := hook.Of(document.Object)
		return h.IsIdle()
	})
	catalog := kinds.Catalog{}
	for _, document := range documents {
		if err := Check(document.Object); err != nil {
			return Bundle{}, document.Errorf("%w", err)
		}
		catalog.Add(document.Object)
	}
	return stage(documents, catalog, namespace)
}

func stage(documents []stream.Document, catalog kinds.Catalog, namespace string) (Bundle, error) {
	bundle := Bundle{Definitions: map[string]string{}, Objects: map[string]string{}, Secrets: map[string]string{}, Interceptors: map[string]string{}}
	seen := map[string]stream.Document{}
	for _, document := range documents {
		ref := catalog.Place(document.Object, namespace)
		key := KeyOf(ref)
		if first, repeated := seen[key]; repeated {
			return Bundle{}, document.Errorf("%s is also in document %d, line %d; remove one of the two", ref, first.Number, first.Line)
		}
		seen[key] = document
		text, err := stream.EncodeJSON(document.Object)
		if err != nil {
			return Bundle{}, document.Errorf("%w", err)
		}
		bundle.stageOf(kinds.For(ref.GroupKind()))[key] = text
	}
	return bundle, nil
}

// stageOf joins all phases between the first and the interceptors, since each stage costs the user a
// resource. Secrets stand apart, so that they can be marked sensitive.
func (b Bundle) stageOf(rules kinds.Rules) map[string]string {
	switch {
	case rules.Phase == kinds.Definitions:
		return b.Definitions
	case rules.Phase == kinds.Interceptors:
		return b.Interceptors
	case rules.Sensitive != nil:
		return b.Secrets
	}
	return b.Objects
}

// KeyOf returns Kind.group/namespace/name. A key is an address in users' state
// and a new one destroys the object, so this form may never change, and holds
// nothing but the object's identity. The default namespace is left out, since
// naming it or not makes no other object.
func KeyOf(ref kinds.Ref) string {
	if ref.Namespace == "" || ref.Namespace == kinds.DefaultNamespace {
		return ref.GroupKind().String() + "/" + ref.Name
	}
	return ref.GroupKind().String() + "/" + ref.Namespace + "/" + ref.Name
}

// CheckNamespace refuses what is neither empty nor the name of a namespace.
func CheckNamespace(namespace string) error {
	if namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		return fmt.Errorf("%q cannot name a namespace: use at most 63 lower-case letters, digits and inner hyphens", namespace)
	}
	return nil
}

// Check refuses an object that does not say which one it is.
func Check(object tree.Object) error {
	ref := kinds.RefOf(object)
	switch {
	case strings.HasPrefix(ref.APIVersion, "kustomize.config.k8s.io/"):
		return errors.New("this is input for kustomize, not an object; use the output of kustomize build")
	case ref.APIVersion == "":
		return errors.New("the object has no apiVersion; add it as a string, or remove the document")
	case ref.Kind == "":
		return errors.New("the object has no kind; add it as a string, or remove the document")
	case ref.Name == "" && tree.Text(object, "metadata", "generateName") != "":
		return fmt.Errorf("the %s has metadata.generateName, which server-side apply does not support; give it a metadata.name", ref.Kind)
	case ref.Name == "":
		return fmt.Errorf("the %s has no metadata.name; give it one", ref.Kind)
	}
	if err := ref.Check(); err != nil {
		return fmt.Errorf("the %s cannot be addressed: %w", ref.Kind, err)
	}
	return nil
}
