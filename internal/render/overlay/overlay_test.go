package overlay_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/render/overlay"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	settings = "apiVersion: v1\ndata:\n  mode: slow\nkind: ConfigMap\nmetadata:\n  name: settings\n"
	secret   = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\nstringData:\n  password: hunter2hunter2\n"
	faster   = `'[{"op": "replace", "path": "/data/mode", "value": "fast"}]'`
)

// build builds the folder top, whose base has a kustomization with the given fields.
func build(t *testing.T, fields string, more map[string]string) (string, error) {
	t.Helper()
	return overlay.Build(filepath.Join(folders(t, fields, more), "top"), overlay.Options{})
}

func folders(t *testing.T, fields string, more map[string]string) (root string) {
	t.Helper()
	root = t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("top/kustomization.yaml", "resources: [../base]")
	write("base/kustomization.yaml", fields)
	write("base/settings.yaml", settings)
	for name, text := range more {
		write(name, text)
	}
	return root
}

func builtIn(kind, fields string) string {
	return `'{apiVersion: builtin, kind: ` + kind + `, metadata: {name: it}, ` + fields + `}'`
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") ||
		strings.Contains(err.Error(), "aHVudGVy") {
		t.Errorf("got %v, want %q and no secret", err, want)
	}
}

func TestEveryFormOfManifestsGivesTheSameText(t *testing.T) {
	kustomization := schematest.Object(t, `{namePrefix: a-, namespace: null, patches: [{target: {name: settings}, patch: `+faster+`}]}`)
	want := strings.NewReplacer("slow", "fast", "settings", "a-settings").Replace(settings)
	for name, manifests := range map[string]any{
		"text":             settings,
		"saved on Windows": "\uFEFF" + strings.ReplaceAll("---\n# only a comment\n---\n"+settings, "\n", "\r\n"),
		"List":             `{"kind": "List", "items": [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"mode": "slow"}}]}`,
		"object":           schematest.Object(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: null}, data: {mode: slow}}`),
		"list":             []any{nil, "", []any{settings}},
	} {
		got, err := overlay.Apply(manifests, kustomization, overlay.Options{})
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestValuesAreThoseThatKubectlReads(t *testing.T) {
	got, err := overlay.Apply("apiVersion: a/v1\nkind: A\nmetadata: {name: a}\nspec: [0644, yes, 'on', 2001-12-14, 9007199254740993]", tree.Object{}, overlay.Options{})
	if want := "spec:\n- 420\n- true\n- \"on\"\n- \"2001-12-14\"\n- 9007199254740993\n"; err != nil || !strings.HasSuffix(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFaultyArgumentsAreNamed(t *testing.T) {
	for want, test := range map[string]struct {
		manifests     any
		kustomization string
	}{
		"manifests[1]: document 1, line 1: invalid YAML": {[]any{settings, "a: b: hunter2"}, `{}`},
		"document 1, line 1: the object lacks kind":      {"a: hunter2", `{}`},
		"manifests[0]: the object lacks kind":            {[]any{tree.Object{"kind": "A"}}, `{}`},
		"manifests is a bool":                            {true, `{}`},
		`unknown field "image"`:                          {settings, `{image: []}`},
		`patches[0] names "a.yaml"`:                      {settings, `{patches: [{path: a.yaml}]}`},
		`resources[0] names "../base"`:                   {settings, `{resources: [../base]}`},
		"already registered id: ConfigMap":               {[]any{settings, settings}, `{}`},
	} {
		_, err := overlay.Apply(test.manifests, schematest.Object(t, test.kustomization), overlay.Options{})
		expectError(t, err, want)
	}
}

func TestNothingIsFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) }))
	defer server.Close()
	host := server.Listener.Addr().String()
	for _, fields := range []string{
		"resources: [URL]", "Resources: [URL]", "bases: [URL]", "components: [URL]", "crds: [URL]", "configurations: [URL]",
		"openapi: {path: URL}", "patches: [{path: URL}]", "patchesJson6902: [{path: URL, target: {name: a}}]",
		"patchesStrategicMerge: [URL]", "replacements: [{path: URL}]", "transformers: [URL]", "generators: [URL]", "validators: [URL]",
		"configMapGenerator: [{name: a, files: [key=URL]}]", "secretGenerator: [{name: a, envs: [URL]}]", "secretGenerator: [{name: a, env: URL}]",
		"transformers: [" + builtIn("PatchTransformer", "path: URL") + "]",
		"transformers: [" + builtIn("PatchStrategicMergeTransformer", "paths: [URL]") + "]",
		"transformers: [" + builtIn("ReplacementTransformer", "replacements: [{path: URL}]") + "]",
		"transformers: [" + builtIn("ValueAddTransformer", "targetFilePath: URL") + "]",
		"generators: [" + builtIn("ConfigMapGenerator", "files: [URL]") + "]",
		"resources: ['git::URL']", "resources: ['ssh://git@" + host + "/a/b']", "resources: ['URL?token=hunter2']",
	} {
		_, err := build(t, strings.ReplaceAll(fields, "URL", "http://me:hunter2@"+host+"/a/b"), nil)
		expectError(t, err, "is remote")
	}
}

func TestNothingIsRun(t *testing.T) {
	const plugin = "{apiVersion: example.com/v1, kind: Mine, metadata: {name: it}}"
	for fields, want := range map[string]string{
		"helmCharts: [{name: a}]":                                                 "Helm chart",
		"helmChartInflationGenerator: [{chartName: a}]":                           "Helm chart",
		"generators: [" + builtIn("HelmChartInflationGenerator", "name: a") + "]": "Helm chart",
		"transformers: [plugin.yaml]":                                             "transformers[0]: Mine is a plugin",
		"validators: ['" + plugin + "']":                                          "validators[0]: Mine is a plugin",
		"generators: [../top]":                                                    "list the files in it",
	} {
		_, err := build(t, fields, map[string]string{"base/plugin.yaml": plugin})
		expectError(t, err, want)
	}
}

func TestAPatchMustMatch(t *testing.T) {
	const deletion = `'{kind: ConfigMap, metadata: {name: any}, $patch: delete}'`
	for name, test := range map[string]struct{ fields, want string }{
		"a match":          {"patches: [{target: {name: set.*}, patch: " + faster + "}]", ""},
		"a deletion":       {"patches: [{target: {name: settings}, patch: " + deletion + "}]", ""},
		"a built-in match": {"nameSuffix: -a\ntransformers: [patch.yaml]", ""},
		"after a deletion": {"patches: [{target: {name: settings}, patch: " + deletion + "}, {target: {name: settings}, patch: " + faster + "}]", "patches[1] matches no object"},
		"a name":           {"patches: [{target: {name: setings}, patch: " + faster + "}]", `kustomization.yaml: patches[0] matches no object with its target {"name":"setings"}`},
		"a label":          {"patches: [{target: {labelSelector: a=b}, patch: " + faster + "}]", "a=b"},
		"a later name":     {"nameSuffix: -a\npatches: [{target: {name: settings-a}, patch: " + faster + "}]", "settings-a"},
		"the older field":  {"patchesJson6902: [{target: {name: other}, patch: " + faster + "}]", "patchesJson6902[0] matches no object"},
		"a built-in":       {"transformers: [patch.yaml]", "transformers[0] matches no object"},
		"no target":        {"patches: [{patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}'}]", "ConfigMap.v1.[noGrp]/other"},
	} {
		t.Run(name, func(t *testing.T) {
			root := folders(t, "resources: [settings.yaml]\n"+test.fields, map[string]string{
				"base/patch.yaml": "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: it}, target: {name: settings-a}, patch: " + faster + "}",
			})
			got, err := overlay.Build(filepath.Join(root, "base"), overlay.Options{})
			if test.want != "" {
				expectError(t, err, test.want)
			} else if err != nil || strings.Contains(got, "slow") || strings.Contains(got, "selected") {
				t.Errorf("got %q, %v", got, err)
			}
			// In a base, and under the option, only kustomize's own refusal is left.
			for folder, options := range map[string]overlay.Options{"top": {}, "base": {IgnoreUnmatched: true}} {
				if _, err := overlay.Build(filepath.Join(root, folder), options); (err != nil) != (name == "no target") {
					t.Errorf("%s: got %v", folder, err)
				}
			}
		})
	}
}

func TestFilesOutsideTheFolderNeedTheOption(t *testing.T) {
	_, err := build(t, "resources: [../outside.yaml]", map[string]string{"outside.yaml": settings})
	expectError(t, err, `pass { load_restrictor = "none" }`)

	root := folders(t, "", map[string]string{
		"shared.yaml": "resources: [../base/settings.yaml]\npatches: [{target: {name: settings}, patch: " + faster + "}]",
	})
	top := filepath.Join(root, "top")
	link := filepath.Join(top, "kustomization.yaml")
	if err := errors.Join(os.Remove(link), os.Symlink("../shared.yaml", link)); err != nil {
		t.Fatal(err)
	}
	if got, err := overlay.Build(top, overlay.Options{Unrestricted: true}); err != nil || !strings.Contains(got, "fast") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOptions(t *testing.T) {
	for text, want := range map[string]overlay.Options{
		`{unmatched_patches: ignore, load_restrictor: null}`:     {IgnoreUnmatched: true},
		`{unmatched_patches: error, load_restrictor: none}`:      {Unrestricted: true},
		`{unmatched_patches: error, load_restrictor: root_only}`: {},
	} {
		if got, err := overlay.ParseOptions(schematest.Object(t, text)); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for want, argument := range map[string]any{
		"the options are a string":      "ignore",
		`no option "unmatched"`:         tree.Object{"unmatched": "ignore"},
		`must be "root_only" or "none"`: tree.Object{"load_restrictor": true},
	} {
		_, err := overlay.ParseOptions(argument)
		expectError(t, err, want)
	}
}

func TestLargeFilesAreRefused(t *testing.T) {
	for fields, want := range map[string]string{
		"configMapGenerator: [{name: a, files: [huge]}]":                       "configMapGenerator[0].files[0] makes its object larger than 3 MiB",
		"secretGenerator: [{name: a, envs: [huge]}]":                           "secretGenerator[0].envs[0] makes its object larger",
		"configMapGenerator: [{name: a, files: [a=half, b=half]}]":             "files[1] makes its object larger",
		"generators: [" + builtIn("ConfigMapGenerator", "files: [huge]") + "]": "generators[0].files[0] makes its object larger",
		"patches: [{path: huge}]":                                              "patches[0]: the text is larger than 64 MiB",
	} {
		root := folders(t, fields, map[string]string{"base/huge": "", "base/half": ""})
		if err := errors.Join(os.Truncate(root+"/base/huge", 70<<20), os.Truncate(root+"/base/half", 2<<20)); err != nil {
			t.Fatal(err)
		}
		_, err := overlay.Build(filepath.Join(root, "top"), overlay.Options{})
		expectError(t, err, want)
	}
}

func TestErrorsHoldNoSecret(t *testing.T) {
	const patch = `{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {a: hunter3}}`
	for _, test := range []struct{ fields, file, want string }{
		{"resources: [file]", secret + "  a: b: c", "base/file: document 1, line 7"},
		{"resources: [file]\npatches: [{patch: '- {op: add, path: /data/a, value: hunter3}'}]", secret, "must specify a target"},
		{"resources: [file]\npatches: [{patch: 'a: b: hunter3'}]", secret, "patches[0] is not valid YAML"},
		{"resources: [file]\npatches: [{patch: 'stringData: {a: hunter3}'}]", secret, "unable to parse"},
		{"patches: [{path: file, patch: '" + patch + "'}]", patch, "can't be set at the same time"},
		{"resources: [file]\npatches: [{target: {name: login}, patch: '- {op: add, path: /stringData/password/a, value: hunter3}'}]", secret, "/stringData/password/a"},
		{"resources: [file]\npatches: [{patch: '{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: [hunter3]}'}]", secret, "kustomize failed"},
		{"resources: [file]\nreplacements: [{source: {kind: Secret, fieldPath: stringData.password, options: {delimiter: x, index: 3}}, targets: [{select: {}}]}]", secret, "out of bounds"},
		{"resources: [file]\nnamespace: b", secret + "---\n" + strings.Replace(secret, "login", "login\n  namespace: a", 1), "conflict: [Secret b/login Secret b/login]"},
		{"secretGenerator: [{name: a, literals: [a=hunter2, hunter3]}]", "", "expected key=value"},
		{"configMapGenerator: [{name: a, literals: [hunter3]}]", "", "expected key=value"},
		{"secretGenerator: [{name: a, envs: [file]}]", "a=hunter2\xff", "line has invalid utf8"},
		{"secretGenerator: [{name: a, files: [a=hunter2]}]", "", "secretGenerator[0].files[0] names no file"},
		{"secretGenerator: [{name: a, files: [file, hunter2==]}]", "", "files[1] names no file"},
		{"secretGenerator: [{name: a, files: ['a=db://host/hunter2']}]", "", "files[0] is remote"},
		{"secretGenerator: [{name: a, envs: [a=hunter2]}]", "", "envs[0] names no file"},
		{"generators: [" + builtIn("SecretGenerator", "envs: [a=hunter2]") + "]", "", "move it to literals"},
		{"secretGenerator: [{name: a, envs: [file]}]", "a=first\nhunter==\nhunter==\n", "repeats the key"},
		{"secretGenerator: [{name: a, literals: [a=" + strings.Repeat("hunter", 20) + "]}]\nreplacements: [{source: " +
			"{kind: Secret, fieldPath: data.a, options: {delimiter: ':', index: 1}}, targets: [{select: {}}]}]", "", "is out of bounds"},
		{"configMapGenerator: [{name: a, literals: [a=hunter2]}]\nreplacements: [{source: " +
			"{kind: ConfigMap, fieldPath: data.a, options: {delimiter: ':', index: 2}}, targets: [{select: {}}]}]", "", "2 is out of bounds"},
		{"secretGenerator: [{name: a, behavior: merge, literals: [a=hunter2]}]", "", "does not exist"},
	} {
		t.Run(test.want, func(t *testing.T) {
			_, err := build(t, test.fields, map[string]string{"base/file": test.file})
			expectError(t, err, test.want)
		})
	}
}
