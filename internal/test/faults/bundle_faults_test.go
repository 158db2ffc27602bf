package faults

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

// TestBundleFaults proves of each fault that it struck, that the inventory lost
// no object to it, and that the same run or the next converges with nothing recreated.
func TestBundleFaults(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]func(bundleScene){
		"passing":  func(s bundleScene) { s.outlast(false) },
		"stalls":   func(s bundleScene) { acceptance.NeedTime(s.t); s.outlast(true) },
		"Ctrl-C":   bundleScene.resumeAfterInterruptions,
		"refusal":  bundleScene.resumeAfterRefusal,
		"requests": bundleScene.spareTheServer,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			acceptance.ForEachCLIGivenTime(t, func(t *testing.T, cli acceptance.CLI) {
				table := &faultTable{outcomes: map[string]map[string]string{}}
				test(bundleScene{table.scene(t, cli, acceptance.SharedCluster(t))})
			})
		})
	}
}

// A bundleScene has all of its ConfigMaps in one bundle.
type bundleScene struct{ *faultScene }

// declare takes the text of each ConfigMap by its name.
func (s bundleScene) declare(texts map[string]string) {
	s.Write("texts.json", acceptance.ToJSON(s.t, texts))
	s.Config(`
		resource "kubernetes_bundle" "it" {
		  name      = var.ns
		  namespace = var.ns
		  manifests = [for name, text in jsondecode(file("texts.json")) : { apiVersion = "v1", kind = "ConfigMap", metadata = { name = name }, data = { text = text } }]
		}`)
}

// requireKept requires that the inventory lists every ConfigMap, and that those of before are still the same objects.
func (s bundleScene) requireKept(before map[string]string) {
	s.t.Helper()
	inventory, uids := s.Inventory(), s.uids()
	for name := range uids {
		if !slices.Contains(inventory, name) && !slices.Contains(s.foreign, name) {
			s.t.Errorf("%s exists, and is not in the inventory %v", name, inventory)
		}
	}
	for name, uid := range before {
		if uids[name] != uid {
			s.t.Errorf("%s was deleted", name)
		}
	}
}

// requireTexts requires that the cluster has the declared ConfigMaps, and no others.
func (s bundleScene) requireTexts(want map[string]string) {
	s.t.Helper()
	got := map[string]string{}
	for pair := range strings.FieldsSeq(s.Live("configmaps", `range .items[?(@.data.text)]}{.metadata.name}={.data.text} {end`)) {
		name, text, _ := strings.Cut(pair, "=")
		got[name] = text
	}
	if !maps.Equal(got, want) {
		s.t.Errorf("the cluster has %v, want %v", got, want)
	}
}

// outlast gives each object's write a passing fault of its own, in a create, an update and a pruning.
func (s bundleScene) outlast(stalls bool) {
	faults := slices.DeleteFunc(suiting(runPhase{applying: true}, passing), func(f objectFault) bool { return strings.Contains(f.name, "stalled") != stalls })
	var before map[string]string
	for _, step := range []string{"create", "update", "prune"} {
		texts := map[string]string{"staying": step}
		for _, f := range faults {
			if step != "prune" {
				texts[f.name] = step
			} else {
				delete(before, f.name)
			}
			s.inject(f.title, step, writeOf(f.name, f.fault))
		}
		s.declare(texts)
		s.Apply()
		s.requireKept(before)
		s.requireTexts(texts)
		before = s.uids()
	}
	s.NoChanges()
}

// interruptAt presses Ctrl-C while one write has taken effect without an answer, and another has not arrived.
func (s bundleScene) interruptAt(step, done, undone string) {
	s.t.Helper()
	var held atomic.Int64
	hold := faultproxy.Doing(func() { held.Add(1) }, faultproxy.Stall)
	s.inject("Ctrl-C after a write", step, writeOf(done, faultproxy.Afterwards(hold)))
	s.inject("Ctrl-C before a write", step, writeOf(undone, hold))
	before, run := s.uids(), s.Start("apply", "-auto-approve")
	s.await(func() bool { return held.Load() == 2 })
	run.Interrupt()
	if result := run.Wait(); result.Code != acceptance.ExitError {
		s.t.Fatalf("the interrupted %s ended with status %d:\n%s", step, result.Code, result.Printed())
	}
	if step == "prune" {
		delete(before, done)
	}
	s.requireKept(before)
}

func (s bundleScene) resumeAfterInterruptions() {
	// What an interrupted create has written must be pruned if it is no longer declared, and kept if it is.
	s.declare(map[string]string{"a": "1", "b": "1", "c": "1", "d": "1"})
	s.interruptAt("create", "a", "b")
	s.declare(map[string]string{"a": "1", "b": "1", "e": "1", "f": "1"})
	s.interruptAt("second create", "e", "f")
	s.resume(map[string]string{"a": "1", "b": "1", "c": "1", "d": "1"}, "e")

	// An interrupted update prunes nothing, and what it has written can be taken back.
	s.declare(map[string]string{"a": "2", "b": "2", "c": "1"})
	s.interruptAt("update", "a", "b")
	s.resume(map[string]string{"a": "1", "b": "2", "c": "1", "d": "1"})

	s.declare(map[string]string{"a": "1", "b": "2"})
	s.interruptAt("prune", "c", "d")
	s.resume(map[string]string{"a": "1", "b": "2"}, "d")
	s.NoChanges()
}

func (s bundleScene) resume(texts map[string]string, pruned ...string) {
	s.t.Helper()
	before := s.uids()
	maps.DeleteFunc(before, func(name, _ string) bool { return slices.Contains(pruned, name) })
	s.declare(texts)
	s.Apply()
	s.requireKept(before)
	s.requireTexts(texts)
}

// resumeAfterRefusal has a namesake appear under a name that a failed apply has left in doubt.
func (s bundleScene) resumeAfterRefusal() {
	s.resume(map[string]string{"a": "1", "old": "1"})
	s.declare(map[string]string{"a": "2", "taken": "2"})
	s.inject("503", "update", writeOf("taken", faultproxy.Doing(func() { s.write("taken", "stranger", map[string]string{"by": "them"}) }, faultproxy.Status(http.StatusServiceUnavailable))))
	before := s.uids()
	acceptance.WantError(s.t, s.Fail("apply", "-auto-approve"), "taken", "already exists")
	s.foreign = append(s.foreign, "taken")
	s.requireKept(before)

	s.Destroy()
	s.requireTexts(map[string]string{})
	if by := s.Live("configmap/taken", ".data.by"); by != "them" {
		s.t.Errorf("the stranger's object has by = %q", by)
	}
}

func (s bundleScene) spareTheServer() {
	const objects, mostInFlight = 80, 16
	texts := map[string]string{}
	for i := range objects {
		texts[fmt.Sprint("c", i)] = "1"
	}
	ofObjects := faultproxy.Under("/api/v1/namespaces/" + s.Namespace + "/configmaps")
	s.inject("429", "create", faultproxy.Rule{When: faultproxy.All(ofObjects, faultproxy.IsWrite), Times: objects / 4, Fault: faultproxy.Status(http.StatusTooManyRequests)})
	var gauge flightGauge
	s.proxy.Inject(faultproxy.Rule{When: ofObjects, Fault: gauge.pass})
	s.resume(texts)
	if peak := gauge.peak(); peak < 2 || peak > mostInFlight {
		s.t.Errorf("%d requests were in flight at once, want 2 to %d", peak, mostInFlight)
	}

	texts["c7"] = "2"
	earlier := len(s.proxy.Requests())
	s.resume(texts)
	requests := s.proxy.Requests()[earlier:].Where(ofObjects)
	if others := len(requests) - len(requests.Where(faultproxy.Named("c7"))); others != 1 {
		s.t.Errorf("%d requests were not about the changed object, want only the list: %v", others, requests)
	}
	if writes := requests.Where(faultproxy.IsWrite); len(writes) != 1 || len(requests.Where(faultproxy.IsDryRun)) == 0 {
		s.t.Errorf("want the changed object tried out, and written once: %v", requests)
	}
}

// A flightGauge counts the requests that are in flight at once.
type flightGauge struct {
	mu        sync.Mutex
	now, most int
}

// pass holds each request for a moment before the server sees it, so that all that can overlap do.
func (g *flightGauge) pass(w http.ResponseWriter, r *http.Request, server http.Handler) {
	g.add(1)
	time.Sleep(30 * time.Millisecond)
	g.add(-1)
	server.ServeHTTP(w, r)
}

func (g *flightGauge) add(change int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.now += change
	g.most = max(g.most, g.now)
}

func (g *flightGauge) peak() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.most
}
