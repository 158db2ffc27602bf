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

// chartForms are the ways from a chart to a bundle. Each gets what the helm program has done.
var chartForms = []struct {
	name string
	test func(t *testing.T, r chartRun, want helmResult)
}{
	{"template", installRendered},
	{"chart", installChart},
	{"takeover", takeChartOver},
}

// TestCharts holds the provider against the helm program, with other projects' charts, unedited. Each has a
// fresh cluster.
func TestCharts(t *testing.T) {
	if *chartsDir == "" {
		t.Skip("needs charts: run make charts")
	}
	for _, c := range readCharts(t, *chartsDir) {
		t.Run(c.name, func(t *testing.T) {
			want := c.runWithHelm(t)
			ForEachCLI(t, func(t *testing.T, cli CLI) {
				for _, form := range chartForms {
					t.Run(form.name, func(t *testing.T) { form.test(t, c.newRun(t, cli), want) })
				}
			})
		})
	}
}

func installRendered(t *testing.T, r chartRun, want helmResult) {
	for _, release := range []helmRelease{want.installed, want.upgraded} {
		r.configureRendered(release.version)
		r.Converge()
		r.wantJobs(t, release.jobs)
	}
	r.Destroy()
	r.wantJobs(t, want.deleteJobs)
}

func installChart(t *testing.T, r chartRun, want helmResult) {
	r.applyChart(t, want.installed)
	r.upgradeAndDestroy(t, want)
}

func takeChartOver(t *testing.T, r chartRun, want helmResult) {
	r.helm("install", r.oldVersion)
	r.kubelet.Ran()
	before := r.incarnations(t, want.installed)

	r.configureChart(r.oldVersion)
	r.Write("import.tf", fmt.Sprintf("import {\n id = \"%s/%s\"\n to = kubernetes_bundle.all\n}", r.namespace, r.name))
	r.Converge()
	r.wantJobs(t, nil)
	if diff := cmp.Diff(before, r.incarnations(t, want.installed)); diff != "" {
		t.Errorf("the takeover changed objects (-before +after):\n%s", diff)
	}
	r.upgradeAndDestroy(t, want)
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

// A chartRun is a workspace on a fresh cluster, with a chart's values, its namespace and a kubelet for that.
type chartRun struct {
	*Workspace
	publishedChart
	kubelet *Kubelet
}

func (c publishedChart) newRun(t *testing.T, cli CLI) chartRun {
	w := NewWorkspace(t, cli, FreshCluster(t))
	w.Write(valuesFile, c.values)
	w.CreateNamespace(c.namespace)
	w.pointKubectlAt(c.namespace)
	return chartRun{w, c, w.StartKubelet(c.namespace)}
}

// helm runs a command that takes a release and a chart.
func (r chartRun) helm(command, version string, flags ...string) string {
	args := []string{command, r.name, r.archive(version), "--namespace", r.namespace, "--values", valuesFile}
	return r.Exec("helm", append(args, flags...)...)
}

func (r chartRun) wantJobs(t *testing.T, want []string) {
	t.Helper()
	if diff := cmp.Diff(want, r.kubelet.Ran()); diff != "" {
		t.Errorf("the Jobs that ran (-helm +bundle):\n%s", diff)
	}
}

func (r chartRun) applyChart(t *testing.T, want helmRelease) {
	r.configureChart(want.version)
	r.Converge()
	r.wantJobs(t, want.jobs)
	r.wantObjects(t, want)
}

func (r chartRun) upgradeAndDestroy(t *testing.T, want helmResult) {
	r.applyChart(t, want.upgraded)
	r.Destroy()
	r.wantJobs(t, want.deleteJobs)
	if diff := cmp.Diff(want.left, r.remains(t, want.installed, want.upgraded)); diff != "" {
		t.Errorf("what the destroy left (-helm +bundle):\n%s", diff)
	}
}

func (r chartRun) configureChart(version string) {
	r.Config(fmt.Sprintf(`
		resource "kubernetes_bundle" "all" {
		  name      = %q
		  namespace = %q
		  chart {
		    name   = %q
		    values = file(%q)
		  }
		}
		output "objects" {
		  value = length([for key, _ in kubernetes_bundle.all.objects : key if !startswith(key, "hook:")])
		}`, r.name, r.namespace, r.archive(version), valuesFile))
}

// configureRendered gives a bundle the text that helm template prints.
func (r chartRun) configureRendered(version string) {
	flags := []string{"--include-crds", "--kube-version", serverVersion(r.Workspace)}
	if version == r.newVersion {
		flags = append(flags, "--is-upgrade")
	}
	r.Write(bundleFile, r.helm("template", version, flags...))
	r.Config(fmt.Sprintf(`
		resource "kubernetes_bundle" "all" {
		  name      = %q
		  namespace = %q
		  manifests = file(%q)
		  hooks     = "run"
		}`, r.name, r.namespace, bundleFile))
}

func serverVersion(w *Workspace) string {
	client, err := discovery.NewDiscoveryClientForConfig(w.Cluster.Config())
	check(w.tb, err)
	info, err := client.ServerVersion()
	check(w.tb, err)
	return info.GitVersion
}
