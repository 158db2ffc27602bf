package acceptance

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const repository = "../../.."

var corpusDir = flag.String("corpus", "", "a folder of install bundles with a SOURCES.tsv; turns on TestCorpus")

// corpusForms are the ways from a bundle to a configuration.
var corpusForms = []struct {
	name string
	// only names the one bundle that the form is tried on, if not on all.
	only  string
	needs []Feature
	test  func(t *testing.T, w *Workspace, b bundle)
}{
	{name: "bundle", test: installAsBundle},
	{name: "adopt", test: adoptAsBundle},
	{name: "upgrade", test: upgradeAsBundle},
	{name: "text", needs: []Feature{Functions}, test: installAsText},
	{name: "objects", needs: []Feature{Functions}, test: installAsObjects},
	{name: "convert", test: installConverted},
	{name: "import", only: "ingress-nginx", test: moveInByConvert},
	{name: "query", only: "microservices-demo", needs: []Feature{Query}, test: moveInByQuery},
}

// TestCorpus takes other projects' install bundles, unedited, each on a fresh cluster.
func TestCorpus(t *testing.T) {
	if *corpusDir == "" {
		t.Skip("needs a corpus: run make corpus")
	}
	bundles := readCorpus(t, *corpusDir)
	ForEachCLI(t, func(t *testing.T, cli CLI) {
		t.Parallel()
		for _, form := range corpusForms {
			t.Run(form.name, func(t *testing.T) {
				cli.Need(t, form.needs...)
				for _, b := range bundles {
					if form.only == "" || form.only == b.name {
						t.Run(b.name, func(t *testing.T) { form.test(t, b.workspace(t, cli), b) })
					}
				}
			})
		}
	})
}

func installAsBundle(t *testing.T, w *Workspace, b bundle) {
	applyAsBundle(t, w, b, "create")
	compareAndRemove(t, w)
}

// adoptAsBundle takes over what kubectl has installed.
func adoptAsBundle(t *testing.T, w *Workspace, b bundle) {
	if slices.ContainsFunc(b.objects(t), b.isOwnNamespace) {
		// A file may declare it after the objects in it.
		w.CreateNamespace(b.namespace)
	}
	w.Kubectl("apply", "--server-side", "--filename", builtInFile)
	uids := func() string {
		return w.Kubectl("get", "--filename", builtInFile, "--output=jsonpath={.items[*].metadata.uid}")
	}
	before := uids()
	applyAsBundle(t, w, b, "adopt")
	if uids() != before {
		t.Error("the adoption recreated objects")
	}
	compareAndRemove(t, w)
}

var imageLine = regexp.MustCompile(`(?m)^([ -]*image: )(\w)`)

// upgradeAsBundle moves every image to another registry, which replaces Jobs. The
// bundle gets a new name as well, so that every object goes through an update.
func upgradeAsBundle(t *testing.T, w *Workspace, b bundle) {
	applyAsBundle(t, w, b, "create")
	w.Write(bundleFile, imageLine.ReplaceAllString(w.Read(bundleFile), "${1}mirror.example.com/${2}"))
	b.name += "-next"
	applyAsBundle(t, w, b, "create")
	compareAndRemove(t, w)
}

func applyAsBundle(t *testing.T, w *Workspace, b bundle, ownership string) {
	w.Config(fmt.Sprintf(`
		resource "kubernetes_bundle" "all" {
		  name      = %q
		  namespace = %q
		  manifests = file(%q)
		  ownership = %q
		}
		output "objects" { value = length(kubernetes_bundle.all.objects) }`, b.name, b.namespace, bundleFile, ownership))
	w.Apply()
	w.NoChanges()
	if count := w.Output("objects"); count != strconv.Itoa(b.count) {
		t.Fatalf("the bundle holds %s objects, want %d", count, b.count)
	}
}

func installAsText(t *testing.T, w *Workspace, b bundle) {
	useBundleModule(t, w, b)
	installAndRemove(t, w, b)
}

func installAsObjects(t *testing.T, w *Workspace, b bundle) {
	useBundleModule(t, w, b)
	asText := w.Read("bundle/main.tf")
	asObjects := strings.ReplaceAll(asText, "each.value", "provider::kubernetes::manifest_decode(each.value)")
	if asObjects == asText {
		t.Fatal("the bundle module no longer passes each.value")
	}
	w.Write("bundle/main.tf", asObjects)
	installAndRemove(t, w, b)
}

func installConverted(t *testing.T, w *Workspace, b bundle) {
	w.Config(w.Convert(append([]string{"--namespace", b.namespace}, b.files...)...))
	installAndRemove(t, w, b)
}

func useBundleModule(t *testing.T, w *Workspace, b bundle) {
	check(t, os.CopyFS(w.Path("bundle"), os.DirFS(repository+"/examples/modules/bundle")))
	w.Config(fmt.Sprintf(`
		module "bundle" {
		  source    = "./bundle"
		  text      = file(%q)
		  namespace = %q
		}`, bundleFile, b.namespace))
	w.Succeed("init")
}

func installAndRemove(t *testing.T, w *Workspace, b bundle) {
	w.Converge()
	b.requireAllInState(t, w)
	compareAndRemove(t, w)
}

func compareAndRemove(t *testing.T, w *Workspace) {
	// Even two equal applies conflict, over an atomic field that the server has defaulted.
	w.Kubectl("diff", "--server-side", "--force-conflicts", "--filename", bundleFile)

	w.Destroy()
	if left := w.Kubectl("get", "--ignore-not-found", "--output=name", "--filename", builtInFile); left != "" {
		t.Errorf("destroy left behind:\n%s", left)
	}
}

func moveInByConvert(t *testing.T, w *Workspace, b bundle) {
	moveIn(t, w, b, func() {
		w.Config(w.Convert("--import", "--namespace", b.namespace, bundleFile))
	})
}

// The selector leaves out the two objects that a new cluster has in "default".
const listBlock = `
list "kubernetes_manifest" %q {
  provider = kubernetes
  config {
    api_version    = %q
    kind           = %q
    namespace      = %q
    field_selector = "metadata.name!=default,metadata.name!=kubernetes"
  }
}
`

func moveInByQuery(t *testing.T, w *Workspace, b bundle) {
	moveIn(t, w, b, func() {
		var query strings.Builder
		for kind := range b.kinds(t) {
			fmt.Fprintf(&query, listBlock, strings.ToLower(kind.Kind), kind.GroupVersion(), kind.Kind, b.namespace)
		}
		w.Write("main.tfquery.hcl", query.String())
		w.Succeed("query", "-generate-config-out=generated.tf")
	})
}

// moveIn installs a bundle with plain kubectl, and requires that the configuration
// which configure writes takes it over without recreating or changing an object.
func moveIn(t *testing.T, w *Workspace, b bundle, configure func()) {
	incarnations := func() string {
		return w.Kubectl("get", "--filename", bundleFile,
			"--output=custom-columns=KIND:.kind,NAME:.metadata.name,UID:.metadata.uid,GENERATION:.metadata.generation")
	}
	w.Kubectl("apply", "--filename", bundleFile)
	before := incarnations()

	configure()
	w.Converge()
	b.requireAllInState(t, w)
	if diff := cmp.Diff(before, incarnations()); diff != "" {
		t.Errorf("moving in changed objects (-before +after):\n%s", diff)
	}
}
