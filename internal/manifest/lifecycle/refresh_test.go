package lifecycle_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/manifest/lifecycle"
	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/tree"
)

func oneOf(t *rapid.T, values ...any) any { return rapid.SampledFrom(values).Draw(t, "value") }

// podTemplate generates manifests that the server respells, fills in and prunes.
func podTemplate(t *rapid.T, name string) tree.Object {
	container := func(name string) tree.Object {
		return tree.Object{
			"name": name, "image": "app", "stdin": oneOf(t, nil, false, "true"),
			"args":          oneOf(t, nil, []any{}, []any{nil, int64(1), proptest.Text().Draw(t, "argument")}),
			"env":           []any{tree.Object{"name": "A", "value": oneOf(t, "", int64(0), proptest.Text().Draw(t, "variable"))}},
			"ports":         []any{tree.Object{"containerPort": oneOf(t, "53", int64(53)), "hostPort": oneOf(t, nil, int64(0))}},
			"resources":     tree.Object{"limits": tree.Object{"cpu": oneOf(t, nil, 0.5, "2000m", "0.0001"), "memory": oneOf(t, nil, "2.5Gi", "1e3")}},
			"livenessProbe": oneOf(t, nil, tree.Object{"httpGet": tree.Object{"port": "80", "path": ""}, "periodSeconds": int64(0)}),
		}
	}
	return tree.Object{
		"apiVersion": "v1", "kind": "PodTemplate",
		"metadata": tree.Object{"name": name, "labels": oneOf(t, nil, tree.Object{}, tree.Object{"a": true})},
		"template": tree.Object{"spec": tree.Object{
			"containers":      []any{container("a"), oneOf(t, nil, container("b"))},
			"dnsPolicy":       oneOf(t, nil, ""),
			"securityContext": oneOf(t, nil, tree.Object{}, tree.Object{"sysctls": []any{}}),
			"tolerations":     oneOf(t, nil, []any{tree.Object{"operator": "Exists", "value": ""}}),
			"volumes":         oneOf(t, nil, []any{tree.Object{"name": "v"}}, []any{tree.Object{"name": "v", "secret": tree.Object{"secretName": "s"}}}),
		}},
	}
}

func TestServersOwnAnswerIsNoDrift(t *testing.T) {
	engine := newScene(t).run()
	ctx, count := t.Context(), 0
	proptest.Check(t, 200, func(t *rapid.T) {
		count++
		resource := lifecycle.Resource{Settings: lifecycle.Defaults, Manifest: podTemplate(t, fmt.Sprint("case-", count))}
		plan, err := engine.PlanCreate(ctx, resource)
		if err != nil {
			t.Fatal(err)
		}
		resource.Outputs = plan.Outputs
		outcome, err := engine.Create(ctx, resource)
		if err != nil {
			t.Fatal(err)
		}
		resource.Outputs, resource.Memory = outcome.Outputs, outcome.Memory
		refreshed, err := engine.Refresh(ctx, resource)
		if err != nil {
			t.Fatal(err)
		}
		if len(refreshed.Drift) > 0 || !tree.Equal(refreshed.State.Outputs.Object, resource.Outputs.Object) {
			t.Fatalf("drift %v in %v, which was %v", refreshed.Drift, refreshed.State.Outputs.Object, resource.Outputs.Object)
		}
	})
}
