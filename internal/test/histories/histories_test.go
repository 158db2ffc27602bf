package histories

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/tree"
)

var (
	histories   = flag.Int("histories", 12, "how many random histories to try on each CLI")
	historySeed = flag.Uint64("history-seed", 1, "the seed of the first of them")
)

const (
	// Histories share the runs of a CLI, which cost far more than an object does.
	historiesPerModule = 12
	historyRounds      = 5
)

const historiesConfig = `
locals { objects = jsondecode(file("objects.json")) }
resource "kubernetes_manifest" "it" {
  for_each = toset(keys(local.objects))
  manifest = local.objects[each.key].manifest
  field_manager {
    force_conflicts     = local.objects[each.key].force
    revert_manual_edits = local.objects[each.key].revert
  }
}`

// TestRandomHistories lets the author, a person with kubectl and a controller
// change objects at random, before a plan and between it and its apply.
func TestRandomHistories(t *testing.T) {
	forEachModule(t, *histories, historiesPerModule, func(t *testing.T, cli acceptance.CLI, seed uint64, count int) {
		playHistories(t, acceptance.NewWorkspace(t, cli, acceptance.SharedCluster(t)), seed, count)
	})
}

// forEachModule divides a number of random histories among root modules, and plays those side by side
// on each CLI. The histories of one module have the seeds from seed to seed+count-1.
func forEachModule(t *testing.T, total, perModule int, play func(t *testing.T, cli acceptance.CLI, seed uint64, count int)) {
	t.Helper()
	acceptance.NeedTime(t)
	t.Parallel()
	acceptance.ForEachCLI(t, func(t *testing.T, cli acceptance.CLI) {
		t.Parallel()
		for first := 0; first < total; first += perModule {
			seed := *historySeed + uint64(first)
			t.Run(fmt.Sprint("from-seed-", seed), func(t *testing.T) {
				t.Parallel()
				play(t, cli, seed, min(perModule, total-first))
			})
		}
	})
}

func playHistories(t *testing.T, w *acceptance.Workspace, seed uint64, count int) {
	all := make([]*history, count)
	for i := range all {
		all[i] = newHistory(t, w, seed+uint64(i))
	}
	w.Config(historiesConfig)
	writeManifests(t, w, all)
	w.Apply()
	for range historyRounds {
		for _, h := range all {
			h.happen(h.editManifest, h.editManifest, h.editByHand, h.controllerWrites, h.deleteOutside)
		}
		writeManifests(t, w, all)
		w.Succeed("plan", "-out=saved")
		for _, h := range all {
			h.happen(h.editByHand, h.controllerWrites, h.controllerWrites, h.deleteOutside)
		}
		checkSavedApply(t, w.Try("apply", "saved"), all)
		w.Converge()
		for _, h := range all {
			h.check()
		}
	}
}

func writeManifests(t *testing.T, w *acceptance.Workspace, all []*history) {
	objects := tree.Object{}
	for _, h := range all {
		var manifest any = h.manifest
		if h.asText {
			manifest = acceptance.ToJSON(t, h.manifest)
		}
		objects[h.name] = tree.Object{"manifest": manifest, "force": h.force, "revert": h.revert}
	}
	w.Write("objects.json", acceptance.ToJSON(t, objects))
}

// overtaken is the one error that a saved plan may end in.
var overtaken = regexp.MustCompile(`^Cannot plan .* It was deleted after Terraform last read it`)

func checkSavedApply(t *testing.T, result acceptance.Result, all []*history) {
	for _, message := range strings.Split(result.Printed(), "Error: ")[1:] {
		if overtaken.MatchString(message) {
			continue
		}
		t.Errorf("the saved plan failed: %s", message)
		for _, h := range all {
			if strings.Contains(message, `"`+h.name+`"`) {
				t.Log(strings.Join(h.log, "\n"))
			}
		}
	}
}

// A history is what happens to one object.
type history struct {
	t        *testing.T
	random   *rand.Rand
	kind     randomKind
	resource dynamic.ResourceInterface

	name, namespace       string
	asText, force, revert bool
	manifest              tree.Object
	// controllers is what the controller has written that no manifest declares.
	controllers tree.Object
	log         []string
}

func newHistory(t *testing.T, w *acceptance.Workspace, seed uint64) *history {
	random := rand.New(rand.NewPCG(seed, 0))
	kind := randomKinds[seed%uint64(len(randomKinds))]
	h := &history{
		t: t, random: random, kind: kind, name: fmt.Sprint("seed-", seed), namespace: w.Namespace,
		resource: w.Admin().Resource(kind.resource).Namespace(w.Namespace),
		asText:   random.IntN(3) == 0, force: random.IntN(3) == 0, revert: random.IntN(3) == 0,
	}
	h.editManifest()
	return h
}

// happen lets up to two of the events happen.
func (h *history) happen(events ...func()) {
	for range h.random.IntN(3) {
		pick(h.random, events...)()
	}
}

func (h *history) variant() tree.Object {
	object := h.kind.body(h.random)
	object["apiVersion"], object["kind"] = h.kind.resource.GroupVersion().String(), h.kind.name
	object["metadata"] = tree.Object{"name": h.name, "namespace": h.namespace, "labels": randomMap(h.random)}
	return object
}

func (h *history) editManifest() {
	h.manifest = tree.WithoutNulls(h.variant())
	h.log = append(h.log, "manifest: "+acceptance.ToJSON(h.t, h.manifest))
}

// editByHand sets some fields and, by its nulls, removes others.
func (h *history) editByHand() { h.patch("kubectl-patch", h.variant()) }

func (h *history) controllerWrites() {
	if h.force && h.random.IntN(2) == 0 {
		h.patch("operator", tree.Object{"metadata": tree.Object{"labels": randomMap(h.random)}})
	}
	own := tree.Object{"metadata": tree.Object{"annotations": tree.Object{"operator": fmt.Sprint(h.random.Int())}}}
	if h.kind.injected != nil {
		own["spec"] = h.kind.injected
	}
	if h.patch("operator", own) {
		h.controllers = own
	}
}

// patch reports false if there is no object, or the patch makes no sense on it.
func (h *history) patch(manager string, patch tree.Object) bool {
	text := acceptance.ToJSON(h.t, patch)
	_, err := h.resource.Patch(h.t.Context(), h.name, types.StrategicMergePatchType, []byte(text), metav1.PatchOptions{FieldManager: manager})
	if apierrors.IsNotFound(err) || apierrors.IsInvalid(err) {
		return false
	}
	check(h.t, err)
	h.log = append(h.log, manager+": "+text)
	return true
}

func (h *history) deleteOutside() {
	if h.random.IntN(2) == 0 {
		return
	}
	if err := h.resource.Delete(h.t.Context(), h.name, metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
		check(h.t, err)
	}
	h.controllers = nil
	h.log = append(h.log, "deleted")
}

func (h *history) check() {
	live, err := h.resource.Get(h.t.Context(), h.name, metav1.GetOptions{})
	check(h.t, err)
	if !contains(live.Object, h.manifest) || !contains(live.Object, h.controllers) {
		h.t.Fatalf("%s lacks what was declared or what the controller wrote:\n%s\nafter:\n%s", h.name, acceptance.ToJSON(h.t, live.Object), strings.Join(h.log, "\n"))
	}
	h.log = append(h.log, "converged")
}

// contains is an oracle that shares no code with the provider's comparison.
func contains(live, part any) bool {
	switch part := part.(type) {
	case tree.Object:
		object, _ := live.(tree.Object)
		return !slices.ContainsFunc(tree.Keys(part), func(key string) bool { return !contains(object[key], part[key]) })
	case []any:
		list, _ := live.([]any)
		return !slices.ContainsFunc(part, func(item any) bool {
			return !slices.ContainsFunc(list, func(candidate any) bool { return contains(candidate, item) })
		})
	}
	dropped := live == nil && (part == "" || part == false || part == 0)
	return dropped || fmt.Sprint(live) == fmt.Sprint(part) || part == 0.5 && live == "500m"
}

type randomKind struct {
	name     string
	resource schema.GroupVersionResource
	body     func(*rand.Rand) tree.Object
	// injected is what the controller adds to spec.
	injected tree.Object
}

var randomKinds = []randomKind{
	{name: "ConfigMap", resource: schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}, body: func(r *rand.Rand) tree.Object {
		return tree.Object{"data": randomMap(r)}
	}},
	{name: "Service", resource: schema.GroupVersionResource{Version: "v1", Resource: "services"}, body: randomService},
	{
		name: "Deployment", resource: schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}, body: randomDeployment,
		injected: tree.Object{"template": tree.Object{"spec": tree.Object{"containers": []any{tree.Object{"name": "proxy", "image": "proxy:1"}}}}},
	},
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// some returns at least one of the items, in any order.
func some(r *rand.Rand, items ...any) []any {
	r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items[:1+r.IntN(len(items))]
}

func randomMap(r *rand.Rand) tree.Object {
	return tree.Object{"a": pick[any](r, nil, "1", "2"), "b": pick[any](r, nil, "1", "")}
}

func randomService(r *rand.Rand) tree.Object {
	return tree.Object{"spec": tree.Object{
		"type":            pick[any](r, nil, "ClusterIP", "NodePort"),
		"sessionAffinity": pick[any](r, nil, nil, "ClientIP"),
		"selector":        randomMap(r),
		"ports": some(r,
			tree.Object{"name": "http", "port": 80, "targetPort": pick[any](r, nil, 8080, "web")},
			tree.Object{"name": "admin", "port": 9000}),
	}}
}

func randomDeployment(r *rand.Rand) tree.Object {
	container := func(name string) tree.Object {
		return tree.Object{
			"name":          name,
			"image":         pick(r, "app:1", "app:2", "app"),
			"args":          pick[any](r, nil, []any{}, []any{"-a"}, []any{"-a", "-b"}),
			"env":           some(r, tree.Object{"name": "A", "value": pick(r, "", "1")}, tree.Object{"name": "B", "value": "2"}),
			"resources":     pick[any](r, nil, tree.Object{"limits": tree.Object{"cpu": pick[any](r, 0.5, "1")}}),
			"livenessProbe": pick[any](r, nil, nil, tree.Object{"httpGet": tree.Object{"port": pick(r, 80, 81)}}),
		}
	}
	labels := tree.Object{"app": "web"}
	return tree.Object{"spec": tree.Object{
		"replicas":        0,
		"minReadySeconds": pick[any](r, nil, 0, 5),
		"strategy":        pick[any](r, nil, nil, tree.Object{"type": "Recreate"}, tree.Object{"type": "RollingUpdate"}),
		"selector":        tree.Object{"matchLabels": labels},
		"template": tree.Object{
			"metadata": tree.Object{"labels": labels},
			"spec":     tree.Object{"hostNetwork": pick[any](r, nil, false), "containers": some(r, container("web"), container("side"))},
		},
	}}
}
