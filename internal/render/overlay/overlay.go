// Package overlay runs kustomize on manifests, or on a folder.
//
// It departs from the kustomize command in three ways. It reads only local files
// and runs no program, so that a plan depends on nothing but the configuration.
// A patch of the outermost kustomization that matches no object is an error. No
// error holds a Secret's value.
package overlay

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// Build returns the YAML that the kustomization in a folder makes.
func Build(folder string, options Options) (string, error) {
	if err := refuseRemote(folder); err != nil {
		return "", fmt.Errorf("the path %w", err)
	}
	root, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	disk := filesys.MakeFsOnDisk()
	if folder == "" || !disk.IsDir(root) {
		return "", fmt.Errorf("%q is not a folder; give the one that holds kustomization.yaml, starting from path.module", folder)
	}
	return project{Options: options, files: disk, root: root}.render()
}

// The files that [Apply] makes of its arguments. Messages name them.
const (
	argumentsRoot     = "/"
	kustomizationFile = "Kustomization"
	manifestsFile     = "manifests"
)

// Apply returns the YAML that a kustomization makes of manifests, which are a
// text, an object, or a list of these.
func Apply(manifests, kustomization any, options Options) (string, error) {
	objects, err := objectsOf(manifests, tree.At(manifestsFile))
	if err != nil {
		return "", err
	}
	fields, err := withManifests(kustomization)
	if err != nil {
		return "", err
	}
	memory := filesys.MakeFsInMemory()
	if err := errors.Join(write(memory, manifestsFile, objects...), write(memory, kustomizationFile, fields)); err != nil {
		return "", err
	}
	return project{Options: options, files: memory, root: argumentsRoot, inMemory: true}.render()
}

func objectsOf(manifests any, at tree.Path) ([]tree.Object, error) {
	var objects []tree.Object
	switch manifests := manifests.(type) {
	case nil:
	case tree.Object:
		if isNameless(manifests) {
			return nil, fmt.Errorf("%s: %w", at, errNameless)
		}
		objects = append(objects, tree.WithoutNulls(manifests))
	case string:
		documents, err := readObjects(manifests)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", at, err)
		}
		for _, document := range documents {
			objects = append(objects, document.Object)
		}
	case []any:
		for i, item := range manifests {
			more, err := objectsOf(item, at.Child(tree.Index(i)))
			if err != nil {
				return nil, err
			}
			objects = append(objects, more...)
		}
	default:
		return nil, fmt.Errorf("%s is %s; give YAML or JSON text, an object, or a list of these", at, tree.Describe(manifests))
	}
	return objects, nil
}

// readObjects finds a text's faults before kustomize does, whose messages give
// no line and quote the text.
func readObjects(text string) ([]stream.Document, error) {
	documents, err := stream.ReadAll(text)
	for _, document := range documents {
		if isNameless(document.Object) {
			err = errors.Join(err, document.Errorf("%w", errNameless))
		}
	}
	return documents, err
}

var errNameless = errors.New("the object lacks kind or metadata.name; add them as strings, or remove it")

func isNameless(object tree.Object) bool {
	ref := kinds.RefOf(object)
	return ref.Kind == "" || ref.Name == "" && !strings.HasSuffix(ref.Kind, "List")
}

// withManifests returns the fields of a kustomization, with the manifests as its last resource.
func withManifests(kustomization any) (tree.Object, error) {
	fields, isObject := tree.WithoutNulls(kustomization).(tree.Object)
	if !isObject {
		return nil, fmt.Errorf("the kustomization is %s; give an object with its fields, or yamldecode() of its text", tree.Describe(kustomization))
	}
	resources, isList := fields["resources"].([]any)
	if isList || fields["resources"] == nil {
		fields["resources"] = append(resources, manifestsFile)
	}
	return fields, nil
}

func write(files filesys.FileSystem, name string, objects ...tree.Object) error {
	text, err := stream.EncodeStream(objects)
	if err != nil {
		return err
	}
	return files.WriteFile(argumentsRoot+name, []byte(text))
}
