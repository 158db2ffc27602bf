package benchmark

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// A figure is one number of a result.
type figure struct {
	name string
	of   func(r result) float64
}

var (
	applyTime = figure{"apply", func(r result) float64 { return r.apply.elapsed.Seconds() }}
	planTime  = figure{"plan", func(r result) float64 { return r.plan.elapsed.Seconds() }}
	stateSize = figure{"state", func(r result) float64 { return float64(r.stateSize) / megabyte }}
	cpuTime   = figure{"CPU time", func(r result) float64 { return (r.apply.cpu + r.plan.cpu).Seconds() }}
	requests  = figure{"requests", func(r result) float64 { return float64(r.apply.requests + r.plan.requests) }}
	// An apply makes up to ten more or fewer, by how many objects begin before the first create.
	planRequests = figure{"requests of a plan", func(r result) float64 { return float64(r.plan.requests) }}
	memory       = figure{"peak memory", func(r result) float64 { return float64(max(r.apply.peakMemory, r.plan.peakMemory)) / megabyte }}
)

// A target bounds a cell's figure divided by another cell's. With no other, the bound is in megabytes.
type target struct {
	figure     figure
	cell, over string
	bound      bound
}

type bound struct {
	limit   float64
	isUpper bool
}

func atLeast(limit float64) bound { return bound{limit: limit} }
func atMost(limit float64) bound  { return bound{limit: limit, isUpper: true} }

// noise is how far CPU time and memory may differ between two runs that do the same.
const noise = 1.1

var targets = []target{
	{planTime, "apps/hashicorp", "apps/objects", atLeast(10)},
	{applyTime, "apps/hashicorp", "apps/objects", atLeast(7)},
	{stateSize, "apps/hashicorp", "apps/objects", atLeast(5)},
	{planTime, "custom/hashicorp", "custom/objects", atLeast(12)},
	{planTime, "crds/hashicorp", "crds/objects", atLeast(2)},

	{planTime, "apps/kubectl", "apps/text", atLeast(1.2)},
	{applyTime, "apps/kubectl", "apps/text", atLeast(1.2)},
	{planTime, "crds/kubectl", "crds/text", atLeast(3)},

	{memory, "apps/objects", "", atMost(150)},
	{memory, "apps/text", "", atMost(150)},

	{cpuTime, checks + "/" + tenfold, checks + "/" + withCRDs, atMost(11)},
	{requests, checks + "/" + tenfold, checks + "/" + withCRDs, atMost(11)},

	{planRequests, checks + "/" + withCRDs, checks + "/" + withoutCRDs, atMost(1)},
	{cpuTime, checks + "/" + withCRDs, checks + "/" + withoutCRDs, atMost(noise)},
	{memory, checks + "/" + withCRDs, checks + "/" + withoutCRDs, atMost(noise)},
}

// verdict returns the columns of a target's row, or none if a cell of it was not measured.
func (g target) verdict(measured results) []string {
	of, found := measured.find(g.cell)
	over, foundOver := measured.find(g.over)
	if !found || g.over != "" && !foundOver {
		return nil
	}
	value, cells, unit := g.figure.of(of), g.cell, " MB"
	if g.over != "" {
		value, cells, unit = value/g.figure.of(over), g.cell+" ÷ "+g.over, "×"
	}
	relation, met := "≥", value >= g.bound.limit
	if g.bound.isUpper {
		relation, met = "≤", value <= g.bound.limit
	}
	outcome := "**missed**"
	if met {
		outcome = "met"
	}
	return []string{g.figure.name, cells, fmt.Sprintf("%s %g%s", relation, g.bound.limit, unit), fmt.Sprintf("%.2f%s", value, unit), outcome}
}

func TestVerdicts(t *testing.T) {
	measured := results{
		{name: "apps/hashicorp", apply: cost{elapsed: 60 * time.Second}, plan: cost{elapsed: 50 * time.Second}, stateSize: 12},
		{name: "apps/objects", apply: cost{elapsed: 10 * time.Second}, plan: cost{elapsed: 5 * time.Second, usage: usage{peakMemory: 151e6}}, stateSize: 2},
		{name: "crds/kubectl", plan: cost{elapsed: time.Second}},
	}
	want := []string{
		"| plan | apps/hashicorp ÷ apps/objects | ≥ 10× | 10.00× | met |",
		"| apply | apps/hashicorp ÷ apps/objects | ≥ 7× | 6.00× | **missed** |",
		"| state | apps/hashicorp ÷ apps/objects | ≥ 5× | 6.00× | met |",
		"| peak memory | apps/objects | ≤ 150 MB | 151.00 MB | **missed** |",
	}
	rows := strings.Split(strings.TrimSpace(measured.verdicts()), "\n")[2:]
	if diff := cmp.Diff(want, rows); diff != "" {
		t.Errorf("the verdicts differ (-want +got):\n%s", diff)
	}
}
