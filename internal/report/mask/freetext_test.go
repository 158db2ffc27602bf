package mask

import (
	"context"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

func TestFreeTextIsMaskedUntilSecretsAreListed(t *testing.T) {
	const pod = "kind: Pod, spec: {containers: [{name: web, image: web, args: %}]}"
	args := func(list string) string { return strings.Replace(pod, "%", list, 1) }
	argsPath := tree.MustParsePath("spec.containers[0].args")
	for name, c := range map[string]struct {
		declared, rendered, want string
		drift                    []tree.Edit
	}{
		"all of a text's":                  {declared: args("[own, 1]"), want: args("[MASK, MASK]")},
		"a chart's, if it holds a value":   {declared: args("[own, --word=xy]"), rendered: args("[own, --word=xy]"), want: args("[own, MASK]")},
		"a value in another spelling":      {declared: args("[YTp4eQ==, XY]"), rendered: args("[YTp4eQ==, XY]"), want: args("[MASK, MASK]")},
		"what a kustomization has put in":  {declared: args("[own, patched]"), rendered: args("[own]"), want: args("[own, MASK]")},
		"no name, though it holds a value": {declared: "kind: Pod, metadata: {name: xy}", rendered: "kind: Pod, metadata: {name: xy}", want: "kind: Pod, metadata: {name: xy}"},
		"no annotation that the bundle acts on": {
			declared: "kind: Pod, metadata: {annotations: {helm.sh/resource-policy: keep, note: a}}",
			want:     "kind: Pod, metadata: {annotations: {helm.sh/resource-policy: keep, note: MASK}}",
		},
		"what drift brings, and no other drift": {
			declared: args("[own]"), rendered: args("[own]"), want: strings.Replace(args("[own, DRIFT]"), "image: web", "image: hotfix", 1),
			drift: []tree.Edit{{Path: argsPath, Value: []any{"own", "live"}}, {Path: tree.MustParsePath("spec.containers[0].image"), Value: "hotfix"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			of := func(fields string) tree.Object {
				return object(t, "{apiVersion: v1, "+strings.NewReplacer("MASK", `"`+numbered(0)+`"`, "DRIFT", `"`+driftMask+`"`).Replace(fields)+"}")
			}
			declared := of(c.declared)
			options := Options{Ref: kinds.RefOf(declared)}
			if c.rendered != "" {
				options.Rendered = of(c.rendered)
			}
			m := NewSecrets(Source{Given: func() []string { return []string{"xy"} }}).Masker(options)
			if got := m.Shown(declared, nil, c.drift); !tree.Equal(got, of(c.want)) || !tree.Equal(declared, of(c.declared)) {
				t.Errorf("%v shows as %v", declared, got)
			}
			if m.EverMasked(Unmasked(of(c.want))) || m.Covers(declared, argsPath) {
				t.Error("free text counts as a known secret")
			}
		})
	}
}

func TestMessagesLoseFreeTextAndKeepWhatIsPublic(t *testing.T) {
	manifest := object(t, `{apiVersion: example.com/v1, kind: Widget, metadata: {name: it, labels: {tier: production}, annotations: {by: terraform}},
  spec: {password: planted-value, field: password, stage: production}, status: {message: planted-value}}`)
	const message = `Terraform cannot set spec.password to "planted-value" in production`
	if got := said(func(ctx context.Context) { ConcealFreeText(ctx, manifest) }, message); got != strings.Replace(message, planted, "#", 1) {
		t.Errorf("got %q", got)
	}
}

// BenchmarkEmptyPlan does for one workload what a refresh and a plan do.
func BenchmarkEmptyPlan(b *testing.B) {
	manifest, _ := stream.ReadObject(`{apiVersion: v1, kind: PodTemplate, metadata: {name: web}, template: {metadata: {annotations: {a: b}},
  spec: {containers: [{name: web, image: web, args: [--a, --b], env: [{name: A, value: a}, {name: B, value: b}, {name: C, value: c}],
  readinessProbe: {httpGet: {port: 80, path: /ready}}}]}}}`)
	m := NewSecrets(Source{}).Masker(Options{Ref: kinds.RefOf(manifest)})
	for b.Loop() {
		m.Shown(manifest, nil, nil)
		m.Shown(manifest, m.Revise(nil, manifest, manifest), nil)
	}
}
