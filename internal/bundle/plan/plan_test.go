package plan

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/tree"
)

// These tests plan with no cluster, as Terraform does while the provider's settings are unknown.

func document(kind, name, annotations string) string {
	apiVersion, kind, _ := strings.Cut(kind, " ")
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s, annotations: {%s}}}\n", apiVersion, kind, name, annotations)
}

func wave(n int) string { return fmt.Sprintf(`argocd.argoproj.io/sync-wave: "%d"`, n) }

var (
	web       = document("apps/v1 Deployment", "web", "")
	settings  = document("v1 ConfigMap", "settings", "")
	namespace = document("v1 Namespace", "shop", "")
)

func job(name, annotations string) string { return document("batch/v1 Job", name, annotations) }

// definition returns a CRD whose schema has a description of the given length.
func definition(plural string, length int) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.test.io}
spec:
  group: test.io
  scope: Cluster
  names: {plural: %[1]s, kind: K%[1]s}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, description: %s}}}]
`, plural, strings.Repeat("x", length))
}

// A scene is one run.
type scene struct {
	change.Pairer
	planner *Planner
}

func newScene() scene {
	steps := step.New(step.Options{Cluster: func() (*cluster.Client, error) { return nil, target.ErrClusterUnknown }})
	return scene{Pairer: change.Pairer{Steps: steps, Reader: &contents.Reader{}, Outline: new(true)}, planner: &Planner{Steps: steps}}
}

func configOf(manifests string, overrides ...contents.Override) *state.Resource {
	return &state.Resource{Config: contents.Config{Name: "it", Namespace: "shop", Manifests: manifests, Hooks: contents.HooksRun, Overrides: overrides}}
}

// applied returns the state after an install of a configuration.
func (s scene) applied(config *state.Resource) *state.Resource {
	set := s.Pair(nil, config, change.Situation{IsCreate: true})
	tally := set.NewTally()
	for _, o := range set.All() {
		entry, _ := set.Entry(o)
		tally.Put(o.Key, state.Record{ID: o.Ref.ImportID(), UID: "uid-" + o.Key, Phase: o.Phase, Wave: o.Wave, Keep: o.Settings.Keeps()}, entry)
	}
	return tally.Into(config)
}

// told has a word for each operation, and a bar between the stages. A star is the mark of an unfinished create.
func told(list *operation.List) string {
	var stages []string
	for _, stage := range list.Stages {
		words := []string{string(cmp.Or(stage.Event, hook.Event(stage.Task)))}
		for _, op := range stage.Operations {
			word := map[policy.Action]string{policy.Delete: "-", policy.Leave: "=", policy.None: "_"}[op.Action] + path.Base(op.Key)
			if op.Marks {
				word += "*"
			}
			words = append(words, word)
		}
		stages = append(stages, strings.Join(words, " "))
	}
	return strings.Join(stages, " | ")
}

func TestOperationsOfAChange(t *testing.T) {
	const helm, argo = "helm.sh/hook: pre-install", "argocd.argoproj.io/hook: PreSync"
	for name, c := range map[string]struct {
		before string
		after  *state.Resource
		want   string
	}{
		"nothing changes": {web + settings, configOf(settings + web), ""},
		"phases":          {"", configOf(web + settings + namespace), "write shop* | write settings | write web"},
		"the mark moves out of a webhook's reach": {
			"", configOf(settings + document("admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration", "check", "")), "write settings* | unmark | write check*",
		},
		"the mark spares large CRDs a second write": {
			"", configOf(definition("as", 900) + definition("bs", 10) + definition("cs", 90)), "write as.test.io bs.test.io* cs.test.io | migrate",
		},
		"each wave but the last is waited for": {
			"", configOf(web + job("migrate", wave(-1)) + document("v1 Namespace", "shop", wave(2)) + job("late", wave(2))),
			"write shop* | write migrate | await | write web | await | write late",
		},
		"also if the last has no change": {web + job("migrate", wave(-2)), configOf(web + job("migrate", wave(-1))), "write migrate | await"},
		"pruning comes last, backwards":  {web + settings + job("old", ""), configOf(job("new", "")), "write new | remove -old -web | remove -settings"},
		"Helm's hooks go by weight and name, and are cleaned up after their event": {
			"", configOf(namespace + web + document("v1 ServiceAccount", "z", helm+", helm.sh/hook-delete-policy: hook-succeeded") + job("a", helm) + job("light", helm+`, helm.sh/hook-weight: "-1"`)),
			"write shop* | pre-install light a z | remove -z | write web",
		},
		"Argo CD's go by kind, and are cleaned up after the sync": {
			"", configOf(web + document("v1 ServiceAccount", "z", argo+", argocd.argoproj.io/hook-delete-policy: HookSucceeded") + job("a", argo) + job("smoke", "argocd.argoproj.io/hook: PostSync")),
			"pre-install z a | write web* | await | post-install smoke | remove -z",
		},
		"a hook over a lasting object": {
			settings, configOf(settings + document("v1 ConfigMap", "settings", "helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: hook-succeeded")),
			"pre-upgrade settings | restore settings",
		},
		"what former hooks have left": {
			web + job("seed", helm) + document("v1 Secret", "login", helm) + document("v1 PersistentVolumeClaim", "data", helm), configOf(web),
			"remove -seed _login =data",
		},
		"Argo CD's sync options": {
			web + job("a", "argocd.argoproj.io/sync-options: Prune=false") + job("b", "argocd.argoproj.io/sync-options: Delete=false"), configOf(web), "remove -b =a",
		},
		"a new override keeps": {web + settings, configOf(web, contents.Override{Kind: "ConfigMap", Arguments: contents.Arguments{Deletion: removal.Keep}}), "remove =settings"},
	} {
		s := newScene()
		var prior *state.Resource
		if c.before != "" {
			prior = s.applied(configOf(c.before))
		}
		result, err := s.planner.Change(t.Context(), s.Pair(prior, c.after, change.Situation{IsCreate: prior == nil}), policy.SomePlan)
		if got := told(result.List); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		checkPublished(t, name, result)
	}
}

// checkPublished holds that a plan publishes the deletion of all that leaves the bundle.
func checkPublished(t *testing.T, name string, r *Result) {
	published, _ := r.Deletions().(tree.Object)
	for _, stage := range r.List.Stages {
		for _, op := range stage.Operations {
			if r.set.Contents.Items[op.Key] == nil && (op.Action == policy.Delete) != (published[op.Key] == string(policy.InThisApply)) {
				t.Errorf("%s: %s has the action %s, and is published as %v", name, op.Key, op.Action, published[op.Key])
			}
		}
	}
}

func TestOperationsOfADestroy(t *testing.T) {
	s := newScene()
	prior := s.applied(configOf(namespace + web + job("seed", "helm.sh/hook: post-install") + job("wipe", "helm.sh/hook: pre-delete") +
		job("report", "helm.sh/hook: post-delete") + document("v1 ConfigMap", "kept", "argocd.argoproj.io/sync-options: Delete=false")))
	set := s.Pair(prior, prior, change.Situation{IsDestroy: true})
	list, err := s.planner.Destroy(t.Context(), set)
	// With no cluster, no object is found for the pre-delete hook to work on.
	if got, want := told(list), "remove -web | remove =kept | post-delete report | remove -report -seed -wipe | remove -shop"; err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnAnnotationKeepsEvenIfItsApplyHasFailed(t *testing.T) {
	s := newScene()
	prior := s.applied(configOf(web + job("a", "") + job("b", "")))
	prior.Manifests = web + job("a", "helm.sh/resource-policy: keep") + job("b", `argocd.argoproj.io/sync-options: "Prune=false,Delete=false"`)
	for key, record := range prior.Memory.Inventory {
		record.Behind = true
		prior.Memory.Inventory[key] = record
	}
	list, err := s.planner.Destroy(t.Context(), s.Pair(prior, prior, change.Situation{IsDestroy: true}))
	if got := told(list); err != nil || got != "remove =b =a -web" {
		t.Errorf("a destroy: got %q, %v", got, err)
	}
	result, err := s.planner.Change(t.Context(), s.Pair(prior, configOf(settings), change.Situation{}), policy.SomePlan)
	if got := told(result.List); err != nil || got != "write settings | remove =b =a -web" {
		t.Errorf("a pruning: got %q, %v", got, err)
	}
}

func TestAFormerDeleteHookMayHaveRun(t *testing.T) {
	s := newScene()
	prior := s.applied(configOf(web + job("seed", "helm.sh/hook: post-install") + job("wipe", "helm.sh/hook: pre-delete")))
	for key, record := range prior.Memory.Inventory {
		record.Gone = strings.HasPrefix(key, contents.HookPrefix)
		prior.Memory.Inventory[key] = record
	}
	result, err := s.planner.Change(t.Context(), s.Pair(prior, configOf(web), change.Situation{}), policy.SomePlan)
	if got := told(result.List); err != nil || got != "remove -wipe _seed" {
		t.Errorf("got %q, %v", got, err)
	}
	checkPublished(t, "former hooks", result)
}

func TestAnObjectThatBecomesAHookGoesOnlyIfThatRuns(t *testing.T) {
	s, config := newScene(), configOf(web+job("seed", "helm.sh/hook: post-install")+job("migrate", "helm.sh/hook: pre-upgrade"))
	before := *config
	before.Hooks = contents.HooksAsObjects
	prior := s.applied(&before)
	for owed, want := range map[operation.Purpose]string{operation.Repair: "migrate", operation.Install: "seed"} {
		prior.Memory.Unfinished = owed
		if got := s.Pair(prior, config, change.Situation{}).Departures(); len(got) != 1 || got["Job.batch/shop/"+want] != policy.InThisApply {
			t.Errorf("%q: got %v", owed, got)
		}
	}
}

func TestAHookInATextNeedsAChoice(t *testing.T) {
	manifests := settings + job("migrate", "helm.sh/hook: pre-upgrade") + job("wipe", "helm.sh/hook: pre-delete") + document("v1 Pod", "probe", "helm.sh/hook: test")
	for mode, want := range map[contents.HookMode]string{
		"": `hooks = "run"`, contents.HooksAsObjects: "write settings* | write migrate", contents.HooksSkip: "write settings*", contents.HooksRun: "write settings*",
	} {
		s, config := newScene(), configOf(manifests)
		config.Hooks = mode
		result, err := s.planner.Change(t.Context(), s.Pair(nil, config, change.Situation{IsCreate: true}), policy.SomePlan)
		if got := told(result.List); mode == "" && (err == nil || !strings.Contains(err.Error(), want)) || mode != "" && (err != nil || got != want) {
			t.Errorf("%q: got %q, %v", mode, got, err)
		}
	}
}

func TestPurpose(t *testing.T) {
	for h, want := range map[history]operation.Purpose{
		{changes: true}:                                                   operation.Install,
		{isInstalled: true}:                                               operation.Repair,
		{isInstalled: true, changes: true}:                                operation.Upgrade,
		{isInstalled: true, unfinished: operation.Upgrade}:                operation.Upgrade,
		{isInstalled: true, unfinished: operation.Install, changes: true}: operation.Install,
	} {
		if got := h.purpose(); got != want {
			t.Errorf("%+v gives %q, want %q", h, got, want)
		}
	}
}
