package bundle

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/engine/step"
)

func document(kind, name, annotations string) string {
	apiVersion, kind, _ := strings.Cut(kind, " ")
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s, annotations: {%s}}}\n", apiVersion, kind, name, annotations)
}

func changeOf(t *testing.T, config *Resource) *change {
	t.Helper()
	config.Name, config.Namespace = "it", "shop"
	c := New(step.New(step.Options{}), Options{}).newChange(nil, config)
	if c.faults != nil {
		t.Fatal(c.faults)
	}
	return c
}

func names(members []*member) string {
	var all []string
	for _, m := range members {
		all = append(all, m.item.ref.Name)
	}
	return strings.Join(all, " ")
}

func TestWavesComeBeforePhases(t *testing.T) {
	wave := func(n int) string { return fmt.Sprintf(`argocd.argoproj.io/sync-wave: "%d"`, n) }
	c := changeOf(t, &Resource{
		Manifests: document("apps/v1 Deployment", "web", "") + document("v1 Service", "service", "") + document("v1 ConfigMap", "late", wave(1)) +
			document("networking.k8s.io/v1 Ingress", "edge", "") + document("networking.k8s.io/v1 IngressClass", "class", "") +
			document("batch/v1 Job", "migrate", wave(5)) + document("v1 Namespace", "shop", wave(2)) + document("v1 Namespace", "unused", wave(2)),
		Overrides: []Override{{Name: "migrate", Arguments: Arguments{Wave: new(-1)}}},
	})
	if got, want := names(c.declared), "shop migrate class service web edge late unused"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestHooksGoAsTheirToolRunsThem(t *testing.T) {
	const helm, argo = "helm.sh/hook: pre-install", "argocd.argoproj.io/hook: PreSync"
	for want, manifests := range map[string]string{
		"light a-job z-account": document("v1 ServiceAccount", "z-account", helm) + document("batch/v1 Job", "a-job", helm) +
			document("batch/v1 Job", "light", helm+`, helm.sh/hook-weight: "-1"`),
		"z-account a-job late": document("v1 ServiceAccount", "z-account", argo) + document("batch/v1 Job", "a-job", argo) +
			document("v1 ConfigMap", "late", argo+`, argocd.argoproj.io/sync-wave: "1"`),
	} {
		if got := names(changeOf(t, &Resource{Manifests: manifests, Hooks: HooksRun}).hooks); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWhatEachModeMakesOfHooks(t *testing.T) {
	manifests := document("v1 ConfigMap", "plain", "") + document("batch/v1 Job", "migrate", "helm.sh/hook: pre-upgrade") +
		document("batch/v1 Job", "wipe", "helm.sh/hook: pre-delete") + document("v1 Pod", "probe", "helm.sh/hook: test")
	for mode, want := range map[HookMode]string{"": "plain migrate / ", HooksSkip: "plain / ", HooksRun: "plain / migrate wipe"} {
		if c := changeOf(t, &Resource{Manifests: manifests, Hooks: mode}); names(c.declared)+" / "+names(c.hooks) != want {
			t.Errorf("%q gives %s / %s", mode, names(c.declared), names(c.hooks))
		}
	}
}

func TestOperation(t *testing.T) {
	for h, want := range map[history]operation{
		{changes: true}:                                         install,
		{isInstalled: true}:                                     repair,
		{isInstalled: true, changes: true}:                      upgrade,
		{isInstalled: true, unfinished: upgrade}:                upgrade,
		{isInstalled: true, unfinished: install, changes: true}: install,
	} {
		if got := h.operation(); got != want {
			t.Errorf("%+v gives %q, want %q", h, got, want)
		}
	}
}
