package chart

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/version"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/source"
	"terraform-provider-kubernetes/internal/tree"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A scene is a chart in a folder, and the answers that its templates get.
type scene struct {
	t       *testing.T
	release Release
	live    []tree.Object
	last    *Render
}

type files = map[string]string

func newScene(t *testing.T, chart files) *scene {
	s := &scene{t: t, release: Release{Name: "shop", Namespace: "ns", Source: source.Source{Name: t.TempDir()}}}
	s.write(files{"Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}"})
	s.write(chart)
	return s
}

func (s *scene) write(chart files) {
	for name, text := range chart {
		path := filepath.Join(s.release.Source.Name, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o700))
		must(0, os.WriteFile(path, []byte(text), 0o600))
	}
}

func (s *scene) Capabilities(context.Context) (version.Info, []string, error) {
	return version.Info{GitVersion: "v1.34.3-eks-1", Major: "1", Minor: "34+"}, []string{"v1"}, nil
}

func (s *scene) Lookup(_ context.Context, ref kinds.Ref) ([]tree.Object, error) {
	return slices.DeleteFunc(slices.Clone(s.live), func(o tree.Object) bool { return !LookupOf(ref).Covers(kinds.RefOf(o).Identity()) }), nil
}

func (s *scene) Owns(tree.Object) bool { return false }

func (s *scene) try(why Occasion) (*Render, error) {
	return Renderer{}.Render(s.t.Context(), s.release, s, s.last, why)
}

// render goes on from the render as it is stored.
func (s *scene) render(why Occasion) *Render {
	s.t.Helper()
	render, err := s.try(why)
	if err != nil {
		s.t.Fatal(err)
	}
	s.last = must(Unpack(render.Pack()))
	return render
}

func (s *scene) object(name string) Object {
	s.t.Helper()
	at := slices.IndexFunc(s.last.Objects, func(o Object) bool { return kinds.RefOf(o.Manifest).Name == name })
	if at < 0 {
		s.t.Fatalf("%s is not rendered", name)
	}
	return s.last.Objects[at]
}

func (s *scene) value(name, path string) string {
	s.t.Helper()
	text, _ := tree.ScalarText(tree.MustParsePath(path).Get(s.object(name).Manifest))
	return text
}

func configMap(name, data string) string {
	return "\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: { " + data + " }}\n"
}

func secret(name, data string) string {
	return "\n---\n{apiVersion: v1, kind: Secret, metadata: {name: " + name + "}, stringData: { " + data + " }}\n"
}
