package hook

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/schematest"
)

func TestOf(t *testing.T) {
	const argo = "argocd.argoproj.io/"
	for annotations, want := range map[string]string{
		`other: x`:         "no hook",
		`helm.sh/hook: ""`: "no hook",
		`helm.sh/hook: " Pre-Install, post-upgrade", helm.sh/hook-weight: "-5"`:                        "Helm [pre-install post-upgrade] -5 [before-hook-creation]",
		`helm.sh/hook: post-install, helm.sh/hook-weight: 3`:                                           "Helm [post-install] 3 [before-hook-creation]",
		`helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: "hook-succeeded,hook-failed"`:          "Helm [pre-upgrade] 0 [hook-succeeded hook-failed]",
		`helm.sh/hook: "pre-delete,test"`:                                                              "idle Helm [pre-delete]",
		`helm.sh/hook: post-rollback`:                                                                  "idle Helm []",
		`helm.sh/hook: crd-install`:                                                                    "no hook",
		argo + `hook: PreSync, ` + argo + `sync-wave: "2", ` + argo + `hook-delete-policy: HookFailed`: "Argo CD [pre-install pre-upgrade] 2 [hook-failed]",
		argo + `hook: SyncFail`:                                                                        "idle Argo CD []",
		argo + `hook: Skip`:                                                                            "Argo CD []",
		argo + `hook: PostSync, ` + argo + `sync-wave: "9", helm.sh/hook: pre-install`:                 "Helm [pre-install] 0",
		`helm.sh/hook: preinstall`:                                                                     `the annotation helm.sh/hook has "preinstall", which is none of post-delete`,
		`helm.sh/hook: test, helm.sh/hook-weight: "1.5"`:                                               `the annotation helm.sh/hook-weight is "1.5", where an integer`,
		`helm.sh/hook: test, helm.sh/hook-delete-policy: never`:                                        `the annotation helm.sh/hook-delete-policy has "never"`,
	} {
		h, err := Of(schematest.Object(t, "{metadata: {annotations: {"+annotations+"}}}"))
		got := "no hook"
		switch {
		case err != nil:
			got = err.Error()
		case h.IsIdle():
			got = fmt.Sprint("idle ", h.Dialect, " ", h.Events)
		case h != nil:
			got = fmt.Sprint(h.Dialect, " ", h.Events, " ", h.Weight, " ", h.Policies)
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", annotations, got, want)
		}
	}
}

func TestChartsAreReadAsHelmDoes(t *testing.T) {
	for annotations, want := range map[string]string{
		`argocd.argoproj.io/hook: PreSync`:                              "<nil>",
		`helm.sh/hook: "Pre-Install, test", helm.sh/hook-weight: "1.5"`: "&{[pre-install] 0 [before-hook-creation] Helm false}",
		`helm.sh/hook: pre-install, helm.sh/hook-delete-policy: never`:  "&{[pre-install] 0 [] Helm false}",
		`helm.sh/hook: "pre-install,crd-install"`:                       "dropped",
		`helm.sh/hook: "pre-install,"`:                                  "dropped",
		`helm.sh/hook: test-success`:                                    "dropped",
	} {
		manifest := schematest.Object(t, "{metadata: {annotations: {"+annotations+"}}}")
		got := fmt.Sprint(InChart(manifest))
		if IsNeverInstalled(manifest) {
			got = "dropped"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", annotations, got, want)
		}
	}
}
