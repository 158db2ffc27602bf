package openapi_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

var widgetKind = schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"}

func fetchWidgets(context.Context, schema.GroupVersion) ([]byte, error) {
	return os.ReadFile("testdata/widgets.json")
}

func TestTypes(t *testing.T) {
	pod := schematest.Schema(t, "v1", "Pod")
	widget, err := openapi.NewCatalog(fetchWidgets).Schema(t.Context(), widgetKind)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		root *openapi.Schema
		path string
		want openapi.Type
	}{
		{pod, "spec.containers[0].ports[0].containerPort", openapi.Integer},
		{pod, "spec.containers[0].livenessProbe.httpGet.port", openapi.IntOrString},
		{pod, "spec.containers[0].resources.limits.cpu", openapi.Quantity},
		{pod, "metadata.labels.app", openapi.String},
		{schematest.Schema(t, "v1", "Secret"), "data.key", openapi.Base64},
		{widget, "spec.port", openapi.IntOrString},
		{widget, "spec.size", openapi.Quantity},
		{widget, "spec.rule.any[0].any[3].weight", openapi.Number},
		{widget, "spec.template.metadata.name", openapi.String},
		{widget, "spec.template.anything.at[0].all", openapi.Any},
		{widget, "metadata.name", openapi.String},
	} {
		if got := c.root.At(tree.MustParsePath(c.path)); !got.Is(c.want) {
			t.Errorf("%s is %+v, want type %d", c.path, got, c.want)
		}
	}
	if spec := widget.Fields["spec"]; spec.Open || !spec.Fields["template"].Open {
		t.Error("only the embedded resource should admit unknown fields")
	}
}

func TestFieldOverrulesTheMapTypeOfItsType(t *testing.T) {
	claimRef := schematest.Schema(t, "v1", "PersistentVolume").At(tree.At("spec", "claimRef"))
	sameType := schematest.Schema(t, "v1", "Event").At(tree.At("involvedObject"))
	if claimRef.Atomic || !claimRef.Names("uid") || !sameType.Atomic {
		t.Errorf("claimRef is %+v, and involvedObject %+v", claimRef, sameType)
	}
}

func TestPair(t *testing.T) {
	pod := schematest.Schema(t, "v1", "Pod")
	for name, c := range map[string]struct {
		list, lists string
		want        []int
	}{
		"by key":              {"spec.containers", `{from: [{name: a}, {name: b}, {name: c}], to: [{name: x}, {name: c}, {name: a}]}`, []int{2, -1, 1}},
		"by a key's default":  {"spec.containers[0].ports", `{from: [{containerPort: 53}], to: [{containerPort: 53, protocol: UDP}, {containerPort: 53, protocol: TCP}]}`, []int{1}},
		"by value":            {"metadata.finalizers", `{from: [a, b], to: [b]}`, []int{-1, 0}},
		"by position":         {"spec.containers[0].args", `{from: [a, null, b], to: [x, z]}`, []int{0, -1, 1}},
		"at different length": {"spec.containers[0].args", `{from: [a], to: [a, b]}`, []int{-1}},
	} {
		lists := schematest.Object(t, c.lists)
		if got := pod.At(tree.MustParsePath(c.list)).Pair(lists["from"].([]any), lists["to"].([]any)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestCatalogFetchesOnceUntilExpired(t *testing.T) {
	var fetches atomic.Int32
	catalog := openapi.NewCatalog(func(ctx context.Context, gv schema.GroupVersion) ([]byte, error) {
		if fetches.Add(1) == 1 {
			return nil, nil
		}
		return fetchWidgets(ctx, gv)
	})
	askAll := func(want error) {
		var group sync.WaitGroup
		for range 20 {
			group.Go(func() {
				if _, err := catalog.Schema(t.Context(), widgetKind); !errors.Is(err, want) {
					t.Errorf("got %v, want %v", err, want)
				}
			})
		}
		group.Wait()
	}
	askAll(openapi.ErrNotPublished)
	catalog.Expire(widgetKind.GroupVersion(), 0)
	askAll(nil)
	if got := fetches.Load(); got != 2 {
		t.Errorf("%d fetches, want 2", got)
	}
}
