package acceptance

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/yaml"
)

const (
	// bundleFile holds a bundle's files, end to end.
	bundleFile = "bundle.yaml"
	// builtInFile holds those of its objects that kubectl can ask for once the CRDs are gone.
	builtInFile = "built-in.json"
)

// bundle is a row of a corpus's SOURCES.tsv, with the YAML files of its folder.
// It is read with kubectl's libraries, so that it owes nothing to the code under test.
type bundle struct {
	name, namespace string
	count           int
	files           []string
}

func readCorpus(t *testing.T, dir string) (bundles []bundle) {
	for _, row := range readSources(t, dir) {
		count, err := strconv.Atoi(row["objects"])
		check(t, err)
		files := yamlFiles(t, filepath.Join(dir, row["name"]))
		bundles = append(bundles, bundle{name: row["name"], namespace: row["namespace"], count: count, files: files})
	}
	return bundles
}

func yamlFiles(t *testing.T, dir string) (files []string) {
	check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".yaml" {
			files = append(files, path)
		}
		return err
	}))
	return files
}

// workspace returns one on a fresh cluster, with the bundle's files and namespace.
func (b bundle) workspace(t *testing.T, cli CLI) *Workspace {
	w := NewWorkspace(t, cli, FreshCluster(t))
	objects := b.objects(t)
	w.Write(bundleFile, b.text(t))
	w.Write(builtInFile, builtInAsJSON(t, objects))

	if !slices.ContainsFunc(objects, b.isOwnNamespace) && b.namespace != "default" {
		w.CreateNamespace(b.namespace)
	}
	w.pointKubectlAt(b.namespace)
	return w
}

func (b bundle) isOwnNamespace(object *unstructured.Unstructured) bool {
	return object.GetKind() == "Namespace" && object.GetName() == b.namespace
}

func (b bundle) text(t *testing.T) string {
	var texts []string
	for _, file := range b.files {
		text, err := os.ReadFile(file)
		check(t, err)
		texts = append(texts, string(text))
	}
	return strings.Join(texts, "\n---\n")
}

func (b bundle) objects(t *testing.T) (objects []*unstructured.Unstructured) {
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(b.text(t)))
	for {
		var document unstructured.Unstructured
		err := decoder.Decode(&document.Object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		check(t, err)
		switch {
		case document.IsList():
			check(t, document.EachListItem(func(item runtime.Object) error {
				objects = append(objects, item.(*unstructured.Unstructured))
				return nil
			}))
		case document.Object != nil:
			objects = append(objects, &document)
		}
	}
}

func (b bundle) kinds(t *testing.T) sets.Set[schema.GroupVersionKind] {
	kinds := sets.New[schema.GroupVersionKind]()
	for _, object := range b.objects(t) {
		kinds.Insert(object.GroupVersionKind())
	}
	return kinds
}

func (b bundle) requireAllInState(t *testing.T, w *Workspace) {
	t.Helper()
	if state := w.State(); len(state) != b.count {
		t.Fatalf("the state holds %d objects, want %d:\n%s", len(state), b.count, strings.Join(state, "\n"))
	}
}

func builtInAsJSON(t *testing.T, objects []*unstructured.Unstructured) string {
	custom := sets.New[string]()
	for _, object := range objects {
		if object.GetKind() == "CustomResourceDefinition" {
			custom.Insert(schema.ParseGroupResource(object.GetName()).Group)
		}
	}
	var stream strings.Builder
	for _, object := range objects {
		if !custom.Has(object.GroupVersionKind().Group) {
			check(t, unstructured.UnstructuredJSONScheme.Encode(object, &stream))
		}
	}
	return stream.String()
}
