package benchmark

import (
	"flag"
	"fmt"
	"log"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

var (
	scale      = flag.Float64("scale", 0, "the share of the workloads' objects to use, 1 being all; turns on TestBenchmark")
	corpusDir  = flag.String("corpus", "", "a folder of install bundles to take CRDs from; without one they are generated")
	profileDir = flag.String("profile", "", "a folder for this provider's pprof files")
)

// The cells of the checks.
const (
	checks      = "checks"
	withoutCRDs = "without-crds"
	withCRDs    = "with-crds"
	tenfold     = "tenfold"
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
	programs := buildPrograms(t)
	var measured results
	run := func(t *testing.T, name string, c cell, s *site) {
		t.Run(name, func(t *testing.T) {
			result := c.measure(t, s, programs)
			result.name = cellName(t)
			t.Log(result.row())
			measured = append(measured, result)
		})
	}

	for _, workload := range workloads {
		t.Run(workload.name, func(t *testing.T) {
			s := newSite(t)
			for _, contender := range contenders {
				run(t, contender.name, cell{workload: workload, contender: contender, scale: *scale}, s)
			}
		})
	}
	t.Run(checks, func(t *testing.T) {
		s := newSite(t)
		run(t, withoutCRDs, cell{workload: apps, contender: asText, scale: *scale, remoteState: true, bare: true}, s)
		run(t, withCRDs, cell{workload: apps, contender: asText, scale: *scale, remoteState: true}, s)
		run(t, tenfold, cell{workload: apps, contender: asText, scale: *scale * 10, remoteState: true}, s)
	})
	t.Run(linear, func(t *testing.T) { measured = append(measured, measureLargeChanges(t, programs)...) })

	if len(measured) == 0 {
		t.Fatal("no cell was measured; the package's comment names the workloads and contenders")
	}
	fmt.Printf("\n%s\n\n%s\n%s\n", conditions(), measured.table(), measured.verdicts())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
