package chart

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"terraform-provider-kubernetes/internal/tree"
)

func TestValuesAreReadAsHelmDoes(t *testing.T) {
	const clean = "size: 2\ntext: |\n  a\n  b\nmore: {gone: null}\n"
	const want = `{"more":{"kept":1},"size":2,"text":"a\nb\n"} float64`
	s := newScene(t, files{
		"values.yaml":      "{size: 1, more: {kept: 1, gone: 2}}",
		"templates/a.yaml": configMap("a", `all: {{ print (toJson .Values) " " (typeOf .Values.size) | quote }}`),
	})
	object := tree.Object{"size": int64(2), "text": "a\nb\n", "more": tree.Object{"gone": nil}}
	for name, values := range map[string]any{
		"text": clean, "object": object, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "BOM": "\ufeff" + clean,
		"UTF-16":    must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"list":      []any{"size: 5", "# nothing\r\n", "", nil, object},
		"documents": "---\nsize: 5\n---\n" + clean,
	} {
		s.release.Values = values
		if s.last != nil && must(s.release.Differs(s.last)) {
			t.Errorf("%s counts as other values", name)
		}
		if s.render(Install); s.value("a", "data.all") != want {
			t.Errorf("%s: got %s", name, s.value("a", "data.all"))
		}
	}
}

func TestSubchartsDefinitionsAndNotes(t *testing.T) {
	const definition = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets}, " +
		"spec: {group: example.com, names: {kind: Widget}, versions: [{name: v1, served: true}]}}"
	s := newScene(t, files{
		"Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0, kubeVersion: '>=1.30.0', dependencies: [" +
			"{name: db, version: 1.0.0, alias: one}, {name: db, version: 1.0.0, alias: two}, " +
			"{name: db, version: 1.0.0, alias: three, condition: three.enabled}]}",
		"values.yaml":                   "three: {enabled: false}",
		"templates/NOTES.txt":           `{{ .Capabilities.APIVersions }} {{ .Capabilities.KubeVersion.Minor }}`,
		"templates/test.yaml":           "{apiVersion: v1, kind: Pod, metadata: {name: {{ uuidv4 }}, annotations: {helm.sh/hook: test}}}",
		"charts/db/Chart.yaml":          "{apiVersion: v2, name: db, version: 1.0.0}",
		"charts/db/crds/widgets.yaml":   definition,
		"charts/db/templates/NOTES.txt": "not shown",
		"charts/db/templates/a.yaml":    secret("{{ .Chart.Name }}", "twice: a, twice: b, word: x{{ randAlpha 9 }}"),
	})
	s.release.APIVersions = []string{"extra/v1"}
	render := s.render(Install)
	if render.Notes != "[example.com/v1 example.com/v1/Widget extra/v1 v1] 34+" || len(render.Objects) != 3 || render.Unnamed {
		t.Errorf("got %+v", render)
	}
	if !s.object("widgets").InCRDs || s.value("one", "stringData.word") == s.value("two", "stringData.word") {
		t.Errorf("got %+v", render.Objects)
	}
}

func TestErrorsNameTheirCauseAndNoSecret(t *testing.T) {
	template := func(text string) files { return files{"templates/a.yaml": text} }
	for _, test := range []struct {
		chart  files
		values any
		want   string
	}{
		{template("\n{{ .Values.a.b }}"), nil, `shop/templates/a.yaml:2:(?s).*nil pointer`},
		{template("\n\n{{ if }}"), nil, `a.yaml:3.*missing value for if`},
		{template(`{{ fail (print "refused " .Values.word) }}`), "word: hunter2", `a.yaml:1.*refused \(sensitive`},
		{template(`{{ fail (print "drew " (randAlpha 9)) }}`), nil, `drew \(sensitive`},
		{template(`{{ genCA 1 2 }}`), nil, `a.yaml:1(?s).*expected string`},
		{template(`{{ randInt 1 1 }}`), nil, `a.yaml:1(?s).*randInt`},
		{template(`{{ genCAWithKey "a" 1 "no key" }}`), nil, `a.yaml:1(?s).*parsing private key`},
		{template(configMap("a", "") + "---\na: b\n c: d"), nil, `document 2 that shop/templates/a.yaml.*line 2`},
		{files{"values.schema.json": `{"properties": {"db": {"properties": {"word": {"pattern": "^x"}}}}}`}, "db: {word: hunter2}", `/db/word.*pattern`},
		{files{"Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0, kubeVersion: <1.20.0}"}, nil, `kubeVersion is <1.20.0.*v1.34.3`},
		{nil, []any{"", "a: b\nc: 'hunter2"}, `chart.values\[1\].*line \d`},
		{nil, "word: *hunter2", `not valid YAML`},
		{nil, "values.yaml", `file\(path\)`},
		{nil, true, `Give an object`},
	} {
		s := newScene(t, test.chart)
		s.release.Values = test.values
		if _, err := s.try(Install); err == nil || !regexp.MustCompile(test.want).MatchString(err.Error()) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want /%s/", err, test.want)
		}
	}
}

func TestLongRenderIsGivenUp(t *testing.T) {
	defer func(usual time.Duration) { longestRun = usual }(longestRun)
	longestRun = time.Nanosecond
	s := newScene(t, files{"templates/a.yaml": `{{ range until 1000 }}{{ range until 1000 }}{{ end }}{{ end }}`})
	if _, err := s.try(Install); err == nil || !strings.Contains(err.Error(), "longer than the limit") {
		t.Errorf("got %v", err)
	}
}
