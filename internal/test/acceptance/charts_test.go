package acceptance

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/discovery"
)

var chartsDir = flag.String("charts", "", "a folder of chart archives with a SOURCES.tsv; turns on TestCharts")

// valuesFile holds a chart's values in its workspace.
const valuesFile = "values.yaml"

// A chartForm is a way from a chart to a configuration.
type chartForm struct {
	name      string
	configure func(w *Workspace, c publishedChart, version string)
}

var chartForms = []chartForm{
	{name: "template", configure: configureRendered},
}

// TestCharts holds the provider against the helm program: for other projects' charts, unedited,
// an install, an upgrade and a destroy run the same Jobs in the same order. Each has a fresh cluster.
func TestCharts(t *testing.T) {
	if *chartsDir == "" {
		t.Skip("needs charts: run make charts")
	}
	for _, c := range readCharts(t, *chartsDir) {
		t.Run(c.name, func(t *testing.T) {
			want := c.runWithHelm(t)
			t.Logf("helm ran %+v", want)
			ForEachCLI(t, func(t *testing.T, cli CLI) {
				for _, form := range chartForms {
					t.Run(form.name, func(t *testing.T) {
						if diff := cmp.Diff(want, c.runAsBundle(t, cli, form)); diff != "" {
							t.Errorf("the Jobs that ran (-helm +bundle):\n%s", diff)
						}
					})
				}
			})
		})
	}
}

// A publishedChart is a row of a SOURCES.tsv. Its archives are NAME-VERSION.tgz beside that file.
type publishedChart struct {
	dir, name, namespace string
	oldVersion           string
	newVersion           string
	// values is YAML.
	values string
}

func readCharts(t *testing.T, dir string) (charts []publishedChart) {
	for _, row := range readSources(t, dir) {
		charts = append(charts, publishedChart{
			dir: dir, name: row["name"], namespace: row["namespace"],
			oldVersion: row["old"], newVersion: row["new"], values: row["values"],
		})
	}
	return charts
}

func (c publishedChart) archive(version string) string {
	return filepath.Join(c.dir, c.name+"-"+version+".tgz")
}

// workspace returns one on a fresh cluster, with the chart's values, its namespace and a kubelet for that.
func (c publishedChart) workspace(t *testing.T, cli CLI) (*Workspace, *Kubelet) {
	w := NewWorkspace(t, cli, FreshCluster(t))
	w.Write(valuesFile, c.values)
	w.createNamespace(c.namespace)
	w.pointKubectlAt(c.namespace)
	return w, w.StartKubelet(c.namespace)
}

// helm runs a command that takes a release and a chart.
func (c publishedChart) helm(w *Workspace, command, version string, flags ...string) string {
	args := []string{command, c.name, c.archive(version), "--namespace", c.namespace, "--values", valuesFile}
	return w.Exec("helm", append(args, flags...)...)
}

// jobsRun has the Jobs of each event, in their order.
type jobsRun struct{ Install, Upgrade, Delete []string }

func (c publishedChart) runWithHelm(t *testing.T) (ran jobsRun) {
	w, kubelet := c.workspace(t, Terraform)
	c.helm(w, "install", c.oldVersion)
	ran.Install = kubelet.Ran()
	c.helm(w, "upgrade", c.newVersion)
	ran.Upgrade = kubelet.Ran()
	w.Exec("helm", "uninstall", c.name, "--namespace", c.namespace)
	ran.Delete = kubelet.Ran()
	return ran
}

func (c publishedChart) runAsBundle(t *testing.T, cli CLI, form chartForm) (ran jobsRun) {
	w, kubelet := c.workspace(t, cli)
	form.configure(w, c, c.oldVersion)
	w.Converge()
	ran.Install = kubelet.Ran()
	form.configure(w, c, c.newVersion)
	w.Converge()
	ran.Upgrade = kubelet.Ran()
	w.Destroy()
	ran.Delete = kubelet.Ran()
	return ran
}

// configureRendered gives a bundle the text that helm template prints.
func configureRendered(w *Workspace, c publishedChart, version string) {
	flags := []string{"--include-crds", "--kube-version", serverVersion(w)}
	if version == c.newVersion {
		flags = append(flags, "--is-upgrade")
	}
	w.Write(bundleFile, c.helm(w, "template", version, flags...))
	w.Config(fmt.Sprintf(`
		resource "kubernetes_bundle" "all" {
		  name      = %q
		  namespace = %q
		  manifests = file(%q)
		  hooks     = "run"
		}`, c.name, c.namespace, bundleFile))
}

func serverVersion(w *Workspace) string {
	client, err := discovery.NewDiscoveryClientForConfig(w.Cluster.Config())
	check(w.tb, err)
	info, err := client.ServerVersion()
	check(w.tb, err)
	return info.GitVersion
}
