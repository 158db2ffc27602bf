package chart

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	"terraform-provider-kubernetes/internal/render/chart/confine"
	"terraform-provider-kubernetes/internal/tree"
)

func TestValuesAreReadAsHelmDoes(t *testing.T) {
	const clean = "size: 2\ntext: |\n  a\n  b\nmore: {gone: null}\n"
	const want = `{"more":{"kept":1},"size":2,"text":"a\nb\n"} float64`
	s := newScene(t, files{
		"values.yaml":      "{size: 1, more: {kept: 1, gone: 2}}",
		"templates/a.yaml": configMap("a", `all: {{ print (toJson .Values) " " (typeOf .Values.size) | quote }}`),
	})
	s.isConfined = true
	object := tree.Object{"size": int64(2), "text": "a\nb\n", "more": tree.Object{"gone": nil}}
	for name, values := range map[string]any{
		"text": clean, "object": object, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "BOM": "\ufeff" + clean,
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
	s.isConfined, s.release.APIVersions = true, []string{"extra/v1"}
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
		{template(`a: {{ fail "no" }}`), nil, `a.yaml:1:6\): no`},
		{template(`{{ fail (lookup "v1" "Secret" "ns" "theirs").data.word | b64dec | fromJson }}`), nil, `a.yaml:1:3`},
		{template(`{{ fail ((lookup "v1" "Secret" "ns" "theirs").data.word | b64dec | fromJson).pass }}`), nil, `: \(sensitive`},
		{template(`{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`), nil, `^.{0,300}a includes itself .* limit of 1000.{0,99}$`},
		{template(`{{ repeat 1000000000000000000 "x" }}`), nil, `a.yaml:1:3 needs more than the limit`},
		{nil, "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 20) + "]", `chart.values.*line 2.*aliases`},
		{files{"values.yaml": "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 20) + "]"}, nil, `values.yaml.*aliases`},
		{nil, strings.Repeat("#", 65<<20), `chart.values.*larger than 64 MiB`},
	} {
		s := newScene(t, test.chart)
		s.live = []tree.Object{liveSecret("theirs", `{"pass": "hunter2"}`)}
		s.release.Values = test.values
		if _, err := s.try(Install); err == nil || !regexp.MustCompile(test.want).MatchString(err.Error()) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want /%s/", err, test.want)
		}
	}
}

func TestRenderIsGivenUpAtItsLimits(t *testing.T) {
	defer func(usual time.Duration) { confine.LongestRun = usual }(confine.LongestRun)
	for _, test := range []struct {
		template string
		patience time.Duration
		want     string
	}{
		{`{{ range 1000000000000 }}{{ end }}`, 300 * time.Millisecond, "shop/templates/a.yaml took longer than the limit of 300ms"},
		{`{{ repeat 2000000000 "x" }}`, time.Minute, "needs more than the limit of 1024 MiB"},
	} {
		s := newScene(t, files{"templates/a.yaml": test.template})
		s.isConfined, confine.LongestRun = true, test.patience
		if _, err := s.try(Install); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestSetIsLaidOverValues(t *testing.T) {
	item := func(name string, value any, kind string) any {
		return tree.Object{"name": name, "value": value, "type": kind}
	}
	for want, set := range map[string][]any{
		`{"a":{"b":2,"c":true}}`:               {item("a.b", "2", ""), item("a.c", true, "auto")},
		`{"a":{"b":"2"}}`:                      {item("a.b", int64(2), "string")},
		`{"a":{"b":null}}`:                     {item("a.b", "null", ""), nil},
		`{"a":{"b":"x,y=z"}}`:                  {item("a.b", "x,y=z", "literal")},
		`{"a":{"b":1,"x.y":["p",3]}}`:          {item(`a.x\.y`, []any{"p", nil, int64(3)}, "")},
		`{"a":{"b":1},"l":[{"k":"v"}],"m":""}`: {item("l[0].k", "v", ""), item("m", nil, "")},
		`chart.set[0]: Helm cannot set`:        {item("a", "hunter2,b", "")},
		`chart.set[0]: its type is "no"`:       {item("a", "b", "no")},
		`chart.set[1]: it has no name`:         {nil, "a=b"},
	} {
		values, err := Release{Values: "a: {b: 1}", Set: set}.values()
		got := string(must(json.Marshal(values)))
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestVersionStaysUntilItsArgumentChanges(t *testing.T) {
	at := func(name, version string) Release {
		return Release{Source: Source{Repository: "https://charts.invalid", Name: name, Version: version}}
	}
	rendered := &Render{Arguments: "some", Wanted: at("shop", "~1.2").wanted(), Resolved: "1.2.3"}
	record := &Render{Chart: Metadata{Name: "shop", Version: "1.2.0-rc.1"}}
	for i, test := range []struct {
		release  Release
		previous *Render
		want     string
	}{
		{at("shop", "~1.2"), rendered, "1.2.3"}, {at("shop", "^1.2"), rendered, ""}, {at("other", "~1.2"), rendered, ""},
		{at("shop", ""), record, "1.2.0-rc.1"}, {at("shop", "^1.0.0-0"), record, "1.2.0-rc.1"}, {at("shop", "2.0.0"), record, ""},
		{at("other", ""), record, ""}, {at("shop", ""), &Render{}, ""},
	} {
		if got := test.release.settledVersion(test.previous); got != test.want {
			t.Errorf("%d: got %q, want %q", i, got, test.want)
		}
	}
}

func TestChartIsReadAsHelmDoes(t *testing.T) {
	hook := func(name, events string) string {
		return "\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + ", annotations: {helm.sh/hook: '" + events + "'}}}\n"
	}
	s := newScene(t, files{
		"templates/a.yaml": configMap("twice", "") + hook("odd", "pre-install,crd-install") + hook("empty", "") + hook("run", "test, Pre-Install"),
		"templates/b.yaml": configMap("twice, namespace: ns", ""),
		"values.schema.json": `{"$id": "https://charts.invalid/own.json", "$defs": {"text": {"type": "string"}}, "properties": {
			"far": {"oneOf": [{"$ref": "https://charts.invalid/far.json#/a"}, {"type": "string"}]}, "near": {"$ref": "own.json#/$defs/text"}}}`,
	})
	s.release.Values = "far: text"
	render := s.render(Install)
	if s.object("run"); len(render.Objects) != 2 || len(render.Warnings) != 1 || !strings.Contains(render.Warnings[0].Detail, "to https://charts.invalid/far.json,") {
		t.Errorf("got %+v", render)
	}
	s.release.Values = "near: 1"
	if _, err := s.try(Install); err == nil || !strings.Contains(err.Error(), "/near") {
		t.Errorf("got %v", err)
	}
}
