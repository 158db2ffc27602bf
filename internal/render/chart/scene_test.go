package chart

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/version"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/place"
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
	t       testing.TB
	release Release
	live    []tree.Object
	last    *Render
	// isConfined has each render made in a process of its own.
	isConfined bool
}

type files = map[string]string

func newScene(tb testing.TB, chart files) *scene {
	tb.Helper()
	s := &scene{t: tb, release: Release{Name: "shop", Namespace: "ns", Source: source.Source{Name: tb.TempDir()}}}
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

func (s *scene) Owns(live tree.Object) bool { return kinds.RefOf(live).Name != "theirs" }

func (s *scene) Existing(ctx context.Context, refs []kinds.Ref) (found []tree.Object, _ error) {
	for _, ref := range refs {
		found = append(found, append(must(s.Lookup(ctx, ref)), nil)[0])
	}
	return found, nil
}

func (*scene) Restart()     {}
func (*scene) Enter(string) {}

// try saves the start of a process, unless the scene is confined.
func (s *scene) try(why Occasion) (*Render, error) {
	if s.isConfined {
		return Renderer{}.Render(s.t.Context(), s.release, s, s.last, why)
	}
	o := order{Release: s.release, Package: source.Package{Source: s.release.Source}, Previous: parcelOf(cmp.Or(s.last, &Render{Revision: 1})), Why: why}
	render, err := o.carryOut(func(q question) answer { return must(q.answerFrom(s.t.Context(), s)) }, s)
	if err == nil {
		render.Arguments = s.release.digest(must(s.release.values()))
	}
	return render, err
}

// apply makes the cluster hold the last render, as a server would.
func (s *scene) apply() {
	s.live = nil
	for _, o := range s.last.Objects {
		live := tree.Copy(o.Manifest)
		for _, key := range tree.At("stringData").Child(tree.Every{}).Expand(live) {
			place.StoredPath(live, key).Set(live, place.Stored(live, key))
		}
		delete(live, "stringData")
		kinds.NamespacePath.Set(live, "ns")
		s.live = append(s.live, live)
	}
}

// asRecord leaves of the last render what Helm would have recorded.
func (s *scene) asRecord() {
	s.last = &Render{Revision: s.last.Revision, Objects: s.last.Objects}
	for i := range s.last.Objects {
		s.last.Objects[i].Marks = Marks{}
	}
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
