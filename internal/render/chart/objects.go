package chart

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sort"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"sigs.k8s.io/yaml"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/generate"
	"terraform-provider-kubernetes/internal/render/hook"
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
			objects[i], faults[i] = j.reader.file(name, files[name], "\n")
			return nil
		})
	}
	_ = readers.Wait() // None fails.
	return slices.Concat(objects...), errors.Join(faults...)
}

// A reader parses each text once, since most are the same in every run of the templates.
type reader struct {
	files, documents sync.Map
	// trims drops the white space at the end of each document, as Helm 3 does. It counts in a text that ends one.
	trims bool
}

// file reads as Helm does, which is more lenient than we are with manifests: many charts repeat a label.
// Helm ends each document that it has rendered with one more line break, which counts in a text that begins with |+.
func (r *reader) file(name, text, ending string) ([]Object, error) {
	return once(&r.files, [2]string{name, text}, func() (objects []Object, err error) {
		documents := releaseutil.SplitManifests(text)
		keys := slices.Collect(maps.Keys(documents))
		sort.Sort(releaseutil.BySplitManifestsOrder(keys))
		for i, key := range keys {
			document := documents[key]
			if r.trims {
				document = strings.TrimSpace(document)
			}
			manifests, err := once(&r.documents, document+ending, func() ([]stream.Document, error) { return readDocument(document + ending) })
			if err != nil {
				return nil, fmt.Errorf("document %d that %s renders is not a manifest: %w", i+1, name, err)
			}
			for _, manifest := range manifests {
				objects = append(objects, Object{File: name, Manifest: manifest.Object})
			}
		}
		return objects, nil
	})
}

func once[T any](known *sync.Map, key any, read func() (T, error)) (T, error) {
	held, _ := known.Load(key)
	value, isKnown := held.(T)
	if isKnown {
		return value, nil
	}
	value, err := read()
	if err == nil {
		known.Store(key, value)
	}
	return value, err
}

func readDocument(text string) ([]stream.Document, error) {
	if err := stream.CheckLimits(text); err != nil {
		return nil, err
	}
	asJSON, err := yaml.YAMLToJSON([]byte(text))
	if err != nil || string(asJSON) == "null" || string(asJSON) == "{}" {
		return nil, err
	}
	documents, err := stream.ReadStream(string(asJSON))
	if inJSON, is := errors.AsType[*stream.TextError](err); is {
		err = inJSON.Err
	}
	for i := range documents {
		documents[i].Object = kinds.WithoutIdleNulls(documents[i].Object)
		hook.HandDown(documents[i].List, documents[i].Object)
	}
	return documents, err
}

// installed leaves out the objects of templates that Helm never installs.
func installed(objects []Object) []Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o Object) bool { return hook.IsNeverInstalled(o.Manifest) })
}

// distinct leaves out an object that is rendered again alike, as by two subcharts.
func distinct(namespace string, objects []Object) []Object {
	seen := map[kinds.Identity][]tree.Object{}
	return slices.DeleteFunc(objects, func(o Object) bool {
		id, manifest := generate.IdentityIn(namespace, o.Manifest), inNamespace(namespace, o.Manifest)
		isRepeated := id.Name != "" && slices.ContainsFunc(seen[id], func(other tree.Object) bool { return tree.Equal(manifest, other) })
		seen[id] = append(seen[id], manifest)
		return isRepeated
	})
}

// inNamespace makes a manifest that names the release's namespace equal to one that names none.
func inNamespace(namespace string, manifest tree.Object) tree.Object {
	metadata, _ := manifest["metadata"].(tree.Object)
	if metadata == nil || tree.Text(metadata, "namespace") != "" {
		return manifest
	}
	manifest, metadata = maps.Clone(manifest), maps.Clone(metadata)
	manifest["metadata"], metadata["namespace"] = metadata, namespace
	return manifest
}

func (j *job) identity(o Object) kinds.Identity {
	return generate.IdentityIn(j.release.Namespace, o.Manifest)
}

// withDefinitions adds the objects of the crds/ folders. As in Helm, the first of a name counts, and a template
// has the last word.
func (j *job) withDefinitions(objects, definitions []Object) []Object {
	isDeclared := map[kinds.Identity]bool{}
	for _, o := range objects {
		isDeclared[j.identity(o)] = isDeclared[j.identity(o)] || generate.HookEvents(o.Manifest) == ""
	}
	for _, definition := range definitions {
		if id := j.identity(definition); !isDeclared[id] {
			definition.InCRDs, isDeclared[id] = true, true
			objects = append(objects, definition)
		}
	}
	return objects
}
