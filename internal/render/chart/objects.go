package chart

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sort"
	"strings"

	"golang.org/x/sync/errgroup"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"sigs.k8s.io/yaml"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// objectsOf reads rendered files, in the order of their names.
func (j *job) objectsOf(files map[string]string) ([]Object, error) {
	names, size := slices.Sorted(maps.Keys(files)), 0
	for _, text := range files {
		size += len(text)
	}
	if size > stream.MaxStreamSize {
		return nil, fmt.Errorf("it renders more than the limit of %d MiB", stream.MaxStreamSize>>20)
	}
	objects, faults := make([][]Object, len(names)), make([]error, len(names))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		readers.Go(func() error {
			file := [2]string{name, files[name]}
			if known, isKnown := j.parsed.Load(file); isKnown {
				objects[i], _ = known.([]Object)
			} else if objects[i], faults[i] = readFile(name, files[name], "\n"); faults[i] == nil {
				j.parsed.Store(file, objects[i])
			}
			return nil
		})
	}
	_ = readers.Wait() // None fails.
	return slices.Concat(objects...), errors.Join(faults...)
}

// readFile reads as Helm does, which is more lenient than we are with manifests: many charts repeat a label.
// Helm ends each document that it has rendered with one more line break, which counts in a text that begins with |+.
func readFile(name, text, ending string) (objects []Object, err error) {
	documents := releaseutil.SplitManifests(text)
	keys := slices.Collect(maps.Keys(documents))
	sort.Sort(releaseutil.BySplitManifestsOrder(keys))
	for i, key := range keys {
		manifests, err := readDocument(documents[key] + ending)
		if err != nil {
			return nil, fmt.Errorf("document %d that %s renders is not a manifest: %w", i+1, name, err)
		}
		for _, manifest := range manifests {
			if !isTest(manifest.Object) {
				objects = append(objects, Object{File: name, Manifest: kinds.WithoutIdleNulls(manifest.Object)})
			}
		}
	}
	return objects, nil
}

func readDocument(text string) ([]stream.Document, error) {
	asJSON, err := yaml.YAMLToJSON([]byte(text))
	if err != nil || string(asJSON) == "null" || string(asJSON) == "{}" {
		return nil, err
	}
	documents, err := stream.ReadStream(string(asJSON))
	if inJSON, is := errors.AsType[*stream.TextError](err); is {
		err = inJSON.Err
	}
	return documents, err
}

func hookEvents(manifest tree.Object) string {
	return tree.Text(manifest, "metadata", "annotations", "helm.sh/hook")
}

// isTest reports whether only "helm test" writes an object. Such an object often has a random name.
func isTest(manifest tree.Object) bool {
	events := hookEvents(manifest)
	return strings.Contains(events, "test") && !strings.Contains(events, "pre-") && !strings.Contains(events, "post-")
}

func (j *job) identity(o Object) kinds.Identity { return identityIn(j.release.Namespace, o.Manifest) }

// isSame tells a hook from a lasting object of its name.
func (j *job) isSame(a, b Object) bool {
	return j.identity(a) == j.identity(b) && hookEvents(a.Manifest) == hookEvents(b.Manifest)
}

// identityIn tells the objects of one release apart. It takes every kind for namespaced.
func identityIn(namespace string, manifest tree.Object) kinds.Identity {
	id := kinds.RefOf(manifest).Identity()
	if id.Namespace == "" {
		id.Namespace = namespace
	}
	return id
}

// withDefinitions adds the objects of the crds/ folders. As in Helm, the first of a name counts, and a template
// has the last word.
func (j *job) withDefinitions(objects, definitions []Object) []Object {
	isDeclared := map[kinds.Identity]bool{}
	for _, o := range objects {
		isDeclared[j.identity(o)] = isDeclared[j.identity(o)] || hookEvents(o.Manifest) == ""
	}
	for _, definition := range definitions {
		if id := j.identity(definition); !isDeclared[id] {
			definition.InCRDs, isDeclared[id] = true, true
			objects = append(objects, definition)
		}
	}
	return objects
}
