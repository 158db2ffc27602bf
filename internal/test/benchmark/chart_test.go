package benchmark

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// chart is the workload that installs kube-prometheus-stack, with its default values, from a repository on loopback.
const (
	chart     = "chart"
	chartName = "kube-prometheus-stack"
)

var (
	asChart = contender{name: asBundle.name, title: asBundle.title, provider: ours, configuration: `
		resource "kubernetes_bundle" "all" {
		  name      = "monitoring"
		  namespace = "$NS"
		  chart {
		    repository = "$REPOSITORY"
		    name       = "$CHART"
		    version    = "$VERSION"
		  }
		}`}
	helm = contender{name: "helm", title: "`helm install`, and `helm template` piped into `kubectl diff`"}
	// Like the others, it waits only for the hooks.
	helmRelease = contender{
		name: "helm_release", title: "`helm_release`", provider: providerRelease{name: "helm", source: "hashicorp/helm", version: "3.1.2"},
		configuration: `
		resource "helm_release" "all" {
		  name       = "monitoring"
		  namespace  = "$NS"
		  repository = "$REPOSITORY"
		  chart      = "$CHART"
		  version    = "$VERSION"
		  wait       = false
		}`,
	}
	chartContest = contest{workload{name: chart}, []entry{{asChart, 1}, {helm, 1}, {helmRelease, 1}}}
)

// A repository serves the newest version of the chart.
type repository struct {
	url, archive, version string
	requests              atomic.Int64
}

// measureChart gives each contender a new cluster, since the chart brings CRDs that outlive it.
func (b *bench) measureChart(t *testing.T) {
	archives, err := filepath.Glob(filepath.Join(*chartsDir, chartName+"-*.tgz"))
	if check(t, err); *chartsDir == "" || len(archives) == 0 {
		t.Skipf("needs an archive %s-VERSION.tgz: set CHARTS to its folder", chartName)
	}
	for _, c := range chartContest.turns(strings.Fields(*onlyContenders), *mostRounds) {
		t.Run(c.name, func(t *testing.T) {
			r := b.newRunner(t, newSite(t), chart+"/"+c.name)
			b.results.add(t, r.cell, r.chartTrial(c, r.serveChart(slices.Max(archives))))
		})
	}
}

func (r *runner) serveChart(archive string) *repository {
	dir, name := r.t.TempDir(), filepath.Base(archive)
	check(r.t, os.WriteFile(filepath.Join(dir, name), []byte(readFile(r.t, archive)), 0o600))
	r.Exec("helm", "repo", "index", dir)
	from := &repository{archive: archive, version: strings.TrimSuffix(strings.TrimPrefix(name, chartName+"-"), ".tgz")}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		from.requests.Add(1)
		http.FileServer(http.Dir(dir)).ServeHTTP(w, request)
	}))
	r.t.Cleanup(server.Close)
	from.url = server.URL
	return from
}

func (r *runner) chartTrial(c contender, from *repository) (measured result) {
	install, plan := r.firstApply, r.emptyPlan
	if c.name == helm.name {
		install, plan = func() cost { return r.helmInstall(from) }, func() cost { return r.helmDiff(from) }
		r.Exec("kubectl", "--kubeconfig="+contenderConfig, "api-resources")
	} else {
		c.configuration = strings.NewReplacer("$NS", r.Namespace, "$REPOSITORY", from.url, "$CHART", chartName, "$VERSION", from.version).
			Replace(c.configuration)
		r.install(c)
	}
	r.StartKubelet(r.Namespace)
	r.site.fillCaches(r.t)
	measured.applies = []cost{install()}
	r.site.fillCaches(r.t)
	for started := time.Now(); len(measured.plans) < mostPlans && time.Since(started) < enoughPlanning; {
		from.requests.Store(0)
		taken := plan()
		taken.downloads = int(from.requests.Load())
		measured.plans = append(measured.plans, taken)
	}
	if c.name != helm.name {
		measured.bytes = r.stateSize()
	}
	return measured
}

func (r *runner) helmInstall(from *repository) cost {
	return r.time("apply", func() time.Duration {
		return r.run(0, "helm", "install", "monitoring", chartName, "--repo", from.url, "--version", from.version,
			"--namespace", r.Namespace, "--kubeconfig", contenderConfig)
	})
}

// helmDiff renders an archive that is at hand. The diff is never empty, since the chart draws a password.
func (r *runner) helmDiff(from *repository) cost {
	script := fmt.Sprintf(`helm template monitoring %q --namespace %s --include-crds --no-hooks |
		kubectl diff --server-side --force-conflicts --kubeconfig %s --filename - >/dev/null
		[[ ${PIPESTATUS[*]} == "0 1" ]]`, from.archive, r.Namespace, contenderConfig)
	return r.time("plan", func() time.Duration { return r.run(0, "bash", "-c", script) })
}
