package contents

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

const (
	settingsText = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  text: |\n    a\n    b\n"
	spaceText    = "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}\n"
)

func read(manifests any) (*Contents, error) {
	c := new(Reader).Read(&Config{Namespace: "shop", Manifests: manifests}, nil)
	return c, c.Faults
}

func object(t *testing.T, text string) tree.Object {
	manifest, err := stream.ReadObject(text)
	if err != nil {
		t.Fatal(err)
	}
	return manifest
}

func TestEachFormDeclaresTheSame(t *testing.T) {
	clean := settingsText + "---\n" + spaceText
	want, err := read(clean)
	if keys := slices.Sorted(maps.Keys(want.Items)); err != nil || !slices.Equal(keys, []string{"ConfigMap/shop/settings", "Namespace/shop"}) {
		t.Fatalf("got %v, %v", keys, err)
	}
	list := tree.Object{"apiVersion": "v1", "kind": "List", "items": []any{object(t, spaceText), object(t, settingsText)}}
	asText, _ := stream.EncodeJSON(list)
	for name, manifests := range map[string]any{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":              "\ufeff" + clean,
		"empty documents":  "---\n# a comment\n---\n" + clean + "---\n",
		"another order":    spaceText + "---\n" + settingsText,
		"a List":           list,
		"a List as text":   asText,
		"nested lists":     []any{[]any{nil, spaceText}, "", object(t, settingsText)},
		"a test hook":      clean + "---\n{apiVersion: v1, kind: Pod, metadata: {generateName: t-, annotations: {helm.sh/hook: 'test, pre-delete'}}}",
		"named namespaces": strings.Replace(clean, "  name: settings\n", "  name: settings\n  namespace: shop\n  labels: null\n", 1),
	} {
		if got, err := read(manifests); err != nil || !got.DeclareTheSame(want) {
			t.Errorf("%s: got %v, %v", name, slices.Collect(maps.Keys(got.Items)), err)
		}
	}
}

func TestEachFaultyDocumentIsOneFault(t *testing.T) {
	for want, faulty := range map[string]any{
		"manifests[1], document 1, line 1: the object has no apiVersion": "kind: ConfigMap",
		"metadata.generateName":               "{apiVersion: batch/v1, kind: Job, metadata: {generateName: a-}}",
		"input for kustomize":                 "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}",
		"in manifests[1], document 1, line 1": "just words",
		"declared twice":                      object(t, settingsText),
		"manifests[1] must be":                true,
	} {
		_, err := read([]any{settingsText, faulty})
		if faults := report.Faults(err); len(faults) != 1 || !strings.Contains(faults[0].Error(), want) {
			t.Errorf("got %v, want one fault with %q", err, want)
		}
	}
}

func TestOnlyAnUnknownIdentityHidesTheKeys(t *testing.T) {
	for path, wantPartial := range map[string]bool{"kind": true, "metadata": true, "metadata.name": true, "metadata.namespace": true, "data": false} {
		manifest := object(t, settingsText)
		tree.At(strings.Split(path, ".")...).Set(manifest, tree.Unknown{})
		if got, err := read(manifest); err != nil || got.Partial != wantPartial {
			t.Errorf("with %s unknown: partial is %t, %v", path, got.Partial, err)
		}
	}
}

func TestTheLastMatchingOverrideWins(t *testing.T) {
	kept := object(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, annotations: {helm.sh/resource-policy: keep}}}")
	orphan, foreground := Arguments{Deletion: removal.Orphan}, Arguments{Deletion: removal.Foreground}
	for name, c := range map[string]struct {
		overrides []Override
		want      removal.Policy
	}{
		"the manifest beats the bundle": {want: removal.Keep},
		"by kind":                       {[]Override{{Kind: "Deployment", Arguments: orphan}}, removal.Orphan},
		"by kind and group":             {[]Override{{Kind: "Deployment.apps", Arguments: orphan}}, removal.Orphan},
		"all names must match":          {[]Override{{Kind: "Deployment", Name: "web", Namespace: "other", Arguments: orphan}}, removal.Keep},
		"the later one":                 {[]Override{{Name: "web", Arguments: orphan}, {Arguments: foreground}}, removal.Foreground},
		"argument by argument":          {[]Override{{Name: "web", Arguments: orphan}, {Arguments: Arguments{RunOnce: new(true)}}}, removal.Orphan},
	} {
		got := (&Config{Arguments: foreground, Overrides: c.overrides}).SettingsOf(step.Options{}, kinds.RefOf(kept), kept)
		if got.Deletion != c.want || got.AllowsLoss {
			t.Errorf("%s: got %+v, want %s", name, got, c.want)
		}
	}
}
