package benchmark

import (
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

var (
	scale          = flag.Float64("scale", 0, "the share of the workloads' objects to use, 1 being all; turns on TestBenchmark")
	onlyWorkloads  = flag.String("workloads", "", "the workloads to run, with spaces between them; all if empty")
	onlyContenders = flag.String("contenders", "", "the contenders to run, with spaces between them; the usual ones if empty")
	mostRounds     = flag.Int("rounds", 2, "the most rounds that a cell runs")
	providerBinary = flag.String("provider", "", "the binary of this provider, as make build writes it")
	baselineBinary = flag.String("baseline", "", "an earlier binary of this provider to compare it with")
	corpusDir      = flag.String("corpus", "", "a folder of install bundles to take CRDs from; without one they are generated")
	chartsDir      = flag.String("charts", "", "a folder with an archive of kube-prometheus-stack; without one that workload is skipped")
	profileDir     = flag.String("profile", "", "a folder for this provider's pprof files")
	pagePath       = flag.String("page", "", "a Markdown file whose marked tables are replaced with this run's")
)

func TestMain(m *testing.M) {
	if err := acceptance.Main(m); err != nil {
		log.Fatal(err)
	}
}

// TestBenchmark fails if a contender does not converge. It only reports a missed target.
func TestBenchmark(t *testing.T) {
	if *scale <= 0 {
		t.Skip("takes many minutes: run make bench")
	}
	b, started := &bench{programs: buildPrograms(t), results: results{}}, time.Now()
	run := func(workload string, measure func(*testing.T)) {
		if *onlyWorkloads == "" || slices.Contains(strings.Fields(*onlyWorkloads), workload) {
			t.Run(workload, measure)
		}
	}
	run(start, b.measureStarts)
	for _, contest := range contests {
		run(contest.workload.name, func(t *testing.T) { b.hold(t, contest) })
	}
	run(chart, b.measureChart)
	run(linear, b.measureLargeChanges)
	run(crdCheck, b.measureCRDCheck)

	if len(b.results) == 0 {
		t.Fatal("no cell was measured; the package's comment names the workloads and contenders")
	}
	sections := b.results.sections()
	for _, section := range sections {
		fmt.Printf("\n%s\n", section.marked())
	}
	fmt.Printf("\n%s\nThe run took %s.\n", b.results.verdicts(), time.Since(started).Round(time.Second))
	if *pagePath != "" {
		fillPage(t, *pagePath, sections)
	}
}

// A bench is one run of the benchmark.
type bench struct {
	programs programs
	results  results
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
