package acceptance

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/yaml"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A helmResult is what the helm program has made of a chart on a cluster of its own.
type helmResult struct {
	installed, upgraded helmRelease
	deleteJobs          []string
	// left names the objects that outlive the release.
	left []string
}

// A helmRelease is one revision. Its maps are by [nameOf].
type helmRelease struct {
	version string
	jobs    []string
	// rendered has the lasting objects, and definitions those of crds/, which Helm does not upgrade.
	rendered, definitions map[string]tree.Object
	// generated has the places that differ from render to render.
	generated map[string]tree.Paths
	live      map[string]tree.Object
}

// incidental is what the server chooses, and what a tool adds to know its objects.
var incidental = func() (paths tree.Paths) {
	for text := range strings.FieldsSeq(`status metadata.uid metadata.resourceVersion metadata.creationTimestamp metadata.generation
		spec.clusterIP spec.clusterIPs spec.healthCheckNodePort spec.ports[*].nodePort metadata.labels["app.kubernetes.io/managed-by"]
		metadata.annotations["meta.helm.sh/release-name"] metadata.annotations["meta.helm.sh/release-namespace"]
		metadata.annotations["deployment.kubernetes.io/revision"] metadata.annotations["deprecated.daemonset.template.generation"]`) {
		paths = append(paths, tree.MustParsePath(text))
	}
	return append(paths, kinds.StampPath)
}()

func (c publishedChart) runWithHelm(t *testing.T) (result helmResult) {
	r := c.newRun(t, Terraform)
	result.installed, result.upgraded = r.release(t, "install", c.oldVersion), r.release(t, "upgrade", c.newVersion)
	r.Exec("helm", "uninstall", c.name, "--namespace", c.namespace)
	result.deleteJobs, result.left = r.kubelet.Ran(), r.remains(t, result.installed, result.upgraded)
	t.Logf("helm ran %q, %q and %q", result.installed.jobs, result.upgraded.jobs, result.deleteJobs)
	return result
}

func (r chartRun) release(t *testing.T, command, version string) helmRelease {
	r.helm(command, version)
	release := helmRelease{version: version, jobs: r.kubelet.Ran(), generated: map[string]tree.Paths{}}
	release.rendered = objectsIn(t, r.Exec("helm", "get", "manifest", r.name, "--namespace", r.namespace))
	release.definitions = objectsIn(t, r.helm("template", version, "--no-hooks", "--include-crds", "--kube-version", serverVersion(r.Workspace)))
	again := objectsIn(t, r.helm("template", version, "--no-hooks", "--kube-version", serverVersion(r.Workspace)))
	for name, object := range again {
		for _, path := range tree.Find(object, tree.IsScalar) {
			if !tree.Equal(path.Get(object), path.Get(release.definitions[name])) {
				release.generated[name] = append(release.generated[name], asStored(path))
			}
		}
		delete(release.definitions, name)
	}
	release.live = r.comparable(t, release)
	return release
}

func asStored(path tree.Path) tree.Path {
	if tree.At("stringData").Covers(path) {
		return tree.At("data").Child(path[1:]...)
	}
	return path
}

// wantObjects requires the same objects as Helm's cluster had, field for field.
func (r chartRun) wantObjects(t *testing.T, want helmRelease) {
	if diff := cmp.Diff(want.live, r.comparable(t, want)); diff != "" {
		t.Errorf("the objects of %s (-helm +bundle):\n%s", want.version, diff)
	}
	if got, count := r.Output("objects"), len(want.rendered)+len(want.definitions); got != strconv.Itoa(count) {
		t.Errorf("the bundle holds %s objects of %s, want %d", got, want.version, count)
	}
	if len(want.definitions) > 0 {
		r.Kubectl("diff", "--server-side", "--force-conflicts", "--filename", r.writeObjects(t, want.definitions))
	}
}

func (r chartRun) comparable(t *testing.T, release helmRelease) map[string]tree.Object {
	live := r.get(t, release.rendered)
	for name, object := range live {
		for _, path := range release.generated[name] {
			if !tree.IsZero(path.Get(object)) {
				path.Set(object, "generated")
			}
		}
		for _, pattern := range incidental {
			pattern.Expand(object).Delete(object)
		}
		for _, path := range (tree.Paths{kinds.Annotations, tree.At("metadata", "labels")}) {
			if tree.Len(path.Get(object)) == 0 {
				tree.Paths{path}.Delete(object)
			}
		}
	}
	return live
}

// incarnations returns what a takeover must not change.
func (r chartRun) incarnations(t *testing.T, release helmRelease) map[string]tree.Object {
	live := r.get(t, release.rendered, release.definitions)
	for name, object := range live {
		live[name] = tree.Object{"uid": kinds.UID(object), "data": object["data"], "template": tree.At("spec", "template").Get(object)}
	}
	return live
}

// remains names those objects of some releases that exist, and are not on their way out.
func (r chartRun) remains(t *testing.T, releases ...helmRelease) []string {
	all := map[string]tree.Object{}
	for _, release := range releases {
		maps.Copy(all, release.rendered)
		maps.Copy(all, release.definitions)
	}
	// kubectl fails for a kind whose CRD is gone.
	maps.DeleteFunc(all, func(_ string, object tree.Object) bool { return !kinds.BuiltIn(kinds.RefOf(object).GroupKind().Group) })
	// The controller that fills an aggregated ClusterRole may write it back after any tool's delete.
	maps.DeleteFunc(all, func(_ string, object tree.Object) bool { return object["aggregationRule"] != nil })
	live := r.get(t, all)
	maps.DeleteFunc(live, func(_ string, object tree.Object) bool {
		return tree.Text(object, "metadata", "deletionTimestamp") != ""
	})
	return slices.Sorted(maps.Keys(live))
}

func (r chartRun) get(t *testing.T, sets ...map[string]tree.Object) map[string]tree.Object {
	return objectsIn(t, r.Kubectl("get", "--ignore-not-found", "--output=json", "--filename", r.writeObjects(t, sets...)))
}

func (r chartRun) writeObjects(t *testing.T, sets ...map[string]tree.Object) (file string) {
	var text strings.Builder
	for _, objects := range sets {
		for _, object := range objects {
			check(t, json.NewEncoder(&text).Encode(object))
		}
	}
	r.Write("objects.json", text.String())
	return "objects.json"
}

// objectsIn reads with kubectl's library, so that it owes nothing to the provider.
func objectsIn(t *testing.T, text string) map[string]tree.Object {
	objects, decoder := map[string]tree.Object{}, yaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 1)
	for {
		var document tree.Object
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return objects
		}
		check(t, err)
		items, isList := document["items"].([]any)
		if !isList {
			items = []any{document}
		}
		for _, item := range items {
			if object, _ := item.(tree.Object); len(object) > 0 {
				objects[nameOf(object)] = object
			}
		}
	}
}

// nameOf leaves the namespace out, since a template need not give one.
func nameOf(object tree.Object) string {
	ref := kinds.RefOf(object)
	return ref.GroupKind().String() + "/" + ref.Name
}
