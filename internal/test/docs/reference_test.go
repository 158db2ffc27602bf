package docs

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/testcluster"
)

const referenceExamples = repository + "/examples/reference"

// referenceNeeds holds the text by which an example shows that it needs a feature.
var referenceNeeds = map[string]acceptance.Feature{
	"provider::":  acceptance.Functions,
	"ephemeral":   acceptance.Ephemeral,
	"manifest_wo": acceptance.WriteOnly,
	"identity":    acceptance.Identity,
	`list "`:      acceptance.Query,
}

// referenceTests holds the examples for which apply, an empty plan and destroy will not do.
var referenceTests = map[string]func(t *testing.T, w *acceptance.Workspace){
	"provider/kubeconfig.tf": appliesWithKubeconfigAtHome,
	// Its command is a cloud's.
	"provider/exec.tf": func(_ *testing.T, w *acceptance.Workspace) { w.Succeed("validate") },
	"list-resources/kubernetes_manifest/list-resource.tfquery.hcl": queryFindsSettings,
	"functions/kustomize_build/function.tf":                        buildsAnOverlay,
}

// Each file is a configuration. Their names are fixed, so they take turns on a cluster of their own.
func TestReferenceExamples(t *testing.T) {
	t.Parallel()
	cluster := acceptance.FreshCluster(t)
	acceptance.ForEachCLIGivenTime(t, func(t *testing.T, cli acceptance.CLI) {
		check(t, fs.WalkDir(os.DirFS(referenceExamples), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				t.Run(name, func(t *testing.T) { testReferenceExample(t, cli, cluster, name) })
			}
			return err
		}))
	})
}

func testReferenceExample(t *testing.T, cli acceptance.CLI, cluster *testcluster.Cluster, name string) {
	example := readText(t, filepath.Join(referenceExamples, name))
	for text, feature := range referenceNeeds {
		if strings.Contains(example, text) {
			cli.Need(t, feature)
		}
	}
	w := acceptance.NewWorkspace(t, cli, cluster)
	w.Write("scene.yaml", readText(t, "testdata/reference.yaml"))
	w.Kubectl("apply", "--namespace=default", "--filename=scene.yaml")
	w.Write(path.Base(name), example)
	w.Var("api_key", "change-me")
	w.Var("host", cluster.URL)
	w.Var("ca_certificate", string(cluster.CA.PEM))

	if test, special := referenceTests[name]; special {
		test(t, w)
		return
	}
	w.Converge()
	w.Destroy()
}

func appliesWithKubeconfigAtHome(t *testing.T, w *acceptance.Workspace) {
	check(t, os.Remove(w.Path("providers.tf")))
	check(t, w.Cluster.WriteKubeconfig(w.Path(".home/.kube/config"), testcluster.Access{}))
	w.Setenv("KUBE_CONFIG_PATH", "")
	w.Converge()
	w.Destroy()
}

func buildsAnOverlay(t *testing.T, w *acceptance.Workspace) {
	check(t, os.MkdirAll(w.Path("overlays/production"), 0o700))
	w.Write("overlays/production/kustomization.yaml", "configMapGenerator: [{name: settings, literals: [mode=fast]}]")
	w.Converge()
}

func queryFindsSettings(t *testing.T, w *acceptance.Workspace) {
	w.Succeed("query", "-generate-config-out=shop.tf")
	if generated := w.Read("shop.tf"); !strings.Contains(generated, `"settings"`) {
		t.Errorf("the query did not find the ConfigMap:\n%s", generated)
	}
}

// tfplugindocs is silent about a page whose example it does not find.
func TestReferencePagesShowAnExample(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{"index.md", "*resources/*.md", "data-sources/*.md", "functions/*.md"} {
		pages, err := filepath.Glob(filepath.Join(repository, "docs", pattern))
		check(t, err)
		if len(pages) == 0 {
			t.Errorf("there is no docs/%s", pattern)
		}
		for _, page := range pages {
			if !hclSnippet.MatchString(readText(t, page)) {
				t.Errorf("%s shows no example: add one under examples/reference, and run make docs", page)
			}
		}
	}
}

func readText(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}
