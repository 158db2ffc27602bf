package faults

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

const hookFaultsConfig = `
variable "bundles" { type = number }
variable "v" { type = string }
variable "timeout" { default = null }
resource "kubernetes_bundle" "it" {
  count     = var.bundles
  name      = "b${count.index}"
  namespace = var.ns
  hooks     = "run"
  manifests = templatefile("bundle.yaml", { b = "b${count.index}", v = var.v })
  override {
    name = "b${count.index}-first"
    wait { fields = { "data.receipt" = var.v } }
  }
  timeouts {
    create = var.timeout
    update = var.timeout
    delete = var.timeout
  }
}`

const hookFaultsManifests = `
apiVersion: v1
kind: ConfigMap
metadata:
  name: ${b}-script
  annotations: {helm.sh/hook: "pre-install,pre-upgrade,pre-delete", helm.sh/hook-weight: "-1", helm.sh/hook-delete-policy: hook-succeeded}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: ${b}-gate
  annotations: {helm.sh/hook: "pre-install,pre-upgrade,pre-delete"}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: it, image: gate}]}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: ${b}-first}, data: {v: ${v}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: ${b}-second, annotations: {argocd.argoproj.io/sync-wave: "1"}}, data: {v: ${v}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: ${b}-${v}}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: ${b}-seed
  annotations: {helm.sh/hook: post-install, helm.sh/hook-weight: "-1"}
data: {v: ${v}}
---
apiVersion: v1
kind: Pod
metadata:
  name: ${b}-check
  annotations: {helm.sh/hook: "post-install,post-upgrade,post-delete", helm.sh/hook-delete-policy: hook-succeeded}
spec: {restartPolicy: Never, containers: [{name: it, image: check}]}
`

// A bundleEvent is an install, an upgrade or a delete.
type bundleEvent struct {
	name, command, version string
	// points are its requests in their order, each as a verb and an object.
	points []string
	// leaves has the ConfigMaps that exist afterwards, each with its version if it holds one.
	leaves map[string]string
}

var bundleEvents = []bundleEvent{
	{
		name: "install", command: "apply", version: "v1",
		points: []string{
			"write script", "write gate", "watch gate", "delete script", "write first", "watch first", "write second",
			"write seed", "write check", "watch check", "delete check",
		},
		leaves: map[string]string{"first": "v1", "second": "v1", "v1": "", "seed": "v1"},
	},
	{
		name: "upgrade", command: "apply", version: "v2",
		points: []string{
			"write script", "delete gate", "write gate", "watch gate", "delete script", "write first", "watch first", "write second",
			"delete v1", "write check", "watch check", "delete check",
		},
		leaves: map[string]string{"first": "v2", "second": "v2", "v2": "", "seed": "v1"},
	},
	{
		name: "delete", command: "destroy", version: "v2",
		points: []string{
			"write script", "delete gate", "write gate", "watch gate", "delete script", "delete second", "delete first",
			"write check", "watch check", "delete check", "delete seed",
		},
	},
}

// hookBundles is enough for each point of any event to have a bundle of its own.
const hookBundles = 12

// A hookScene has bundles that are alike, so that one run can strike each at another point.
type hookScene struct {
	*faultScene
	kubelet *acceptance.Kubelet
	// strikes has the injection of each bundle, by its name and point.
	strikes map[string]*faultproxy.Injection
	// paid has, by a first wave's name and version, the revision at which it became ready.
	// The object's own revision does not tell, since the end of a create writes to it again.
	paid sync.Map
}

func newHookScene(t *testing.T) *hookScene {
	s := &hookScene{faultScene: new(faultTable).scene(t, acceptance.Terraform, acceptance.SharedCluster(t))}
	s.kubelet = s.StartKubelet(s.Namespace)
	s.Setenv("TF_CLI_ARGS_destroy", "-parallelism=20")
	s.Var("bundles", strconv.Itoa(hookBundles))
	s.Write("bundle.yaml", hookFaultsManifests)
	s.Config(hookFaultsConfig)
	return s
}

func (s *hookScene) begin(e bundleEvent) {
	s.proxy.Reset()
	s.kubelet.Ran()
	s.Var("v", e.version)
}

func objectOf(r faultproxy.Request) string {
	if name, isSelected := strings.CutPrefix(r.Query.Get("fieldSelector"), "metadata.name="); isSelected {
		return name
	}
	return path.Base(r.Path)
}

func verbOf(r faultproxy.Request) string {
	switch {
	case faultproxy.IsWatch(r):
		return "watch"
	case !faultproxy.IsWrite(r):
		return "read"
	case r.Method == http.MethodDelete:
		return "delete"
	}
	return "write"
}

// strike gives each bundle a fault at one point. All its later requests meet the sequel, unless that is nil.
func (s *hookScene) strike(e bundleEvent, fault, sequel faultproxy.Fault) {
	s.strikes = map[string]*faultproxy.Injection{}
	for i := range hookBundles {
		prefix, point := fmt.Sprintf("b%d-", i), e.points[i%len(e.points)]
		verb, object, _ := strings.Cut(point, " ")
		isPoint := func(r faultproxy.Request) bool { return verbOf(r) == verb && objectOf(r) == prefix+object }
		rule := faultproxy.Rule{When: isPoint, Times: 1, Fault: fault}
		if verb == "watch" {
			// A watch has no end that a fault could come after.
			rule.Fault = faultproxy.Abort
		}
		injection := s.proxy.Inject(rule)
		if s.strikes[prefix+point] = injection; sequel != nil {
			isLater := func(r faultproxy.Request) bool { return injection.Hits() > 0 && strings.HasPrefix(objectOf(r), prefix) }
			s.proxy.Inject(faultproxy.Rule{When: isLater, Fault: sequel})
		}
	}
	s.payWaits(e)
}

// payWaits makes the first wave ready only once the provider waits for it.
func (s *hookScene) payWaits(e bundleEvent) {
	for i := range hookBundles {
		name := fmt.Sprintf("b%d-first", i)
		pay := func() {
			if written := s.write(name, "cashier", map[string]string{"receipt": e.version}); written != nil {
				s.paid.LoadOrStore(name+e.version, revisionOf(written))
			}
		}
		if e.leaves != nil {
			s.proxy.Inject(faultproxy.Rule{When: faultproxy.All(faultproxy.IsWatch, faultproxy.Named(name)), Fault: faultproxy.Doing(pay, faultproxy.Pass)})
		}
	}
}

// spared returns the points that no fault has struck yet.
func (s *hookScene) spared() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.strikes)), func(point string) bool { return s.strikes[point].Hits() > 0 })
}

// finish requires that one run without faults completes the event.
func (s *hookScene) finish(e bundleEvent) {
	if spared := s.spared(); len(spared) > 0 {
		s.t.Fatalf("the %s did not get to %v", e.name, spared)
	}
	s.proxy.Reset()
	s.payWaits(e)
	if s.Succeed(e.command, "-auto-approve"); e.leaves != nil {
		s.NoChanges()
	}
	ran := s.kubelet.Ran()
	for i := range hookBundles {
		prefix := fmt.Sprintf("b%d-", i)
		if fault := s.faultIn(e, prefix, ran); fault != "" {
			s.t.Errorf("after the %s of b%d, which was struck at %q, %s", e.name, i, e.points[i%len(e.points)], fault)
		}
	}
	if s.t.Failed() {
		s.t.FailNow()
	}
}

// faultIn says what is wrong with one bundle after an event, or returns "".
func (s *hookScene) faultIn(e bundleEvent, prefix string, ran []string) string {
	ran = slices.DeleteFunc(slices.Clone(ran), func(name string) bool { return !strings.HasPrefix(name, prefix) })
	if len(ran) == 0 || ran[0] != prefix+"gate@" || ran[len(ran)-1] != prefix+"check@" {
		return fmt.Sprintf("these have run: %v", ran)
	}
	configMaps, versions := s.objectsOf(acceptance.CoreResource("ConfigMap"), prefix), map[string]string{}
	for name, object := range configMaps {
		versions[name] = acceptance.DataOf(object, "v")
	}
	jobs := s.objectsOf(schema.GroupVersionResource{Group: "batch", Version: "v1", Resource: "jobs"}, prefix)
	readyAt, isPaid := s.paid.Load(prefix + "first" + e.version)
	switch {
	case !maps.Equal(versions, e.leaves):
		return fmt.Sprintf("the ConfigMaps are %v, want %v", versions, e.leaves)
	case s.objectsOf(acceptance.CoreResource("Pod"), prefix)["check"] != nil:
		return "the hook that has succeeded is still there"
	case e.leaves == nil && len(jobs) > 0:
		return "the Job is still there"
	case e.leaves != nil && (!isPaid || revisionOf(configMaps["second"]) < readyAt.(int)):
		return "the second wave was written before the first was ready"
	}
	return ""
}

// objectsOf returns one bundle's objects by the rest of their names.
func (s *hookScene) objectsOf(resource schema.GroupVersionResource, prefix string) acceptance.Snapshot {
	list, err := s.Admin().Resource(resource).Namespace(s.Namespace).List(s.t.Context(), metav1.ListOptions{})
	check(s.t, err)
	objects := acceptance.Snapshot{}
	for _, item := range list.Items {
		if name, isIts := strings.CutPrefix(item.GetName(), prefix); isIts {
			objects[name] = &item
		}
	}
	return objects
}

// revisionOf is etcd's, and so tells which of two objects was written last.
func revisionOf(object metav1.Object) int {
	revision, _ := strconv.Atoi(object.GetResourceVersion())
	return revision
}
