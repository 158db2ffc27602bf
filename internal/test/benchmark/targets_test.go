package benchmark

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// A target bounds the median of a cell's figure, divided by another cell's if it names one.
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

// noise is how far time and memory may differ between two runs that do the same.
const noise = 1.1

var (
	planRequests  = ofPlans("requests of a plan", requests)
	planCPU       = ofPlans("provider's CPU time in a plan", providerCPU)
	planDryRuns   = ofPlans("dry runs of a plan", dryRuns)
	planDownloads = ofPlans("a plan's requests to the repository", downloads)
	applyWrites   = ofApplies("writes of an apply", writes)
)

var targets = []target{
	{planTime, "apps/kubectl", "apps/bundle", atLeast(2)},
	{planTime, "custom/kubectl", "custom/bundle", atLeast(2)},
	{planTime, "crds/kubectl", "crds/bundle", atLeast(3)},
	{size, "crds/bundle", "", atMost(1)},
	{planTime, "apps-tenfold/kubectl", "apps-tenfold/bundle", atLeast(2)},
	{applyTime, "apps/kubectl", "apps/bundle", atLeast(1)},
	{applyTime, "custom/kubectl", "custom/bundle", atLeast(1)},
	{applyTime, "apps-tenfold/kubectl", "apps-tenfold/bundle", atLeast(1)},
	{planTime, "apps-tenfold/bundle", "apps/bundle", atMost(11)},
	{applyTime, "apps-tenfold/bundle", "apps/bundle", atMost(11)},
	{memory, "apps-tenfold/bundle", "", atMost(400)},
	{planDryRuns, "apps-tenfold/" + oneChange, "", atMost(1)},
	{applyWrites, "apps-tenfold/" + oneChange, "", atMost(1)},

	{planTime, "chart/helm", "chart/bundle", atLeast(4)},
	{planDownloads, "chart/bundle", "", atMost(0)},
	{applyTime, "chart/bundle", "chart/helm", atMost(1.2)},
	{size, "chart/bundle", "", atMost(3)},
	{memory, "chart/bundle", "", atMost(400)},

	{planTime, "apps/kubectl_manifest", "apps/lean", atLeast(1.3)},
	{planTime, "custom/kubectl_manifest", "custom/lean", atLeast(1.3)},
	{applyTime, "apps/kubectl_manifest", "apps/lean", atLeast(1.2)},
	{applyTime, "custom/kubectl_manifest", "custom/lean", atLeast(1.2)},
	{size, "apps/kubectl_manifest", "apps/lean", atLeast(1)},
	{planTime, "crds/kubectl_manifest", "crds/text", atLeast(3)},

	{planTime, "apps/hashicorp", "apps/objects", atLeast(10)},
	{applyTime, "apps/hashicorp", "apps/objects", atLeast(7)},
	{size, "apps/hashicorp", "apps/objects", atLeast(5)},
	{planTime, "custom/hashicorp", "custom/objects", atLeast(12)},
	{planTime, "crds/hashicorp", "crds/objects", atLeast(2)},
	{memory, "apps/objects", "", atMost(150)},
	{memory, "apps/text", "", atMost(150)},

	{planTime, "apps/text", "apps/baseline", atMost(noise)},
	{applyTime, "apps/text", "apps/baseline", atMost(noise)},
	{planTime, "apps/bundle", "apps/baseline-bundle", atMost(noise)},
	{applyTime, "apps/bundle", "apps/baseline-bundle", atMost(noise)},
	{applyTime, "crds/bundle", "crds/baseline-bundle", atMost(0.67)},
	// One request more is for the cluster's id.
	{planRequests, "apps/text", "", atMost(305)},
	{planRequests, "crds/text", "", atMost(6)},
	{startTime, "start/provider", "start/baseline", atMost(1.3)},

	{planTime, crdCheckCell(10_000), crdCheckCell(1_000), atMost(11)},
	{memory, crdCheckCell(10_000), crdCheckCell(1_000), atMost(noise)},
}

// verdicts ends with the sizes of the two binaries, which have no target.
func (rs results) verdicts() string {
	var rows [][]string
	for _, target := range slices.Concat(targets, linearTargets()) {
		if columns := target.verdict(rs); columns != nil {
			rows = append(rows, columns)
		}
	}
	text := markdownTable([]string{"Figure", "Cells", "Values", "Measured", "Target", "Verdict"}, rows)
	if before, found := rs["start/baseline"]; found {
		text += fmt.Sprintf("\nThe binary has %s, and the baseline's %s.\n", size.text(rs["start/provider"]), size.text(before))
	}
	return text
}

// verdict returns the columns of a target's row, or none if a cell of it was not measured.
func (g target) verdict(measured results) []string {
	of, found := measured[g.cell]
	over, foundOver := measured[g.over]
	if !found || g.over != "" && !foundOver {
		return nil
	}
	value, cells, values, in := g.figure.of(of).median(), g.cell, g.figure.text(of), g.figure.unit
	if g.over != "" {
		value, cells, values, in = value/g.figure.of(over).median(), cells+" ÷ "+g.over, values+" ÷ "+g.figure.text(over), unit{2, "×"}
	}
	relation, met := "≥", value >= g.bound.limit
	if g.bound.isUpper {
		relation, met = "≤", value <= g.bound.limit
	}
	outcome := "**missed**"
	if met {
		outcome = "met"
	}
	return []string{g.figure.name, cells, values, in.format(value), fmt.Sprintf("%s %g%s", relation, g.bound.limit, in.symbol), outcome}
}

func TestVerdicts(t *testing.T) {
	taking := func(times ...int) (costs []cost) {
		for _, taken := range times {
			costs = append(costs, cost{elapsed: time.Duration(taken) * time.Second, usage: usage{peakMemory: 151e6}})
		}
		return costs
	}
	measured := results{
		"apps/hashicorp":        {applies: taking(60), plans: taking(50), bytes: 12e6},
		"apps/objects":          {applies: taking(11, 9), plans: taking(9, 4, 5), bytes: 2e6},
		"crds/kubectl_manifest": {plans: taking(1)},
	}
	want := []string{
		"| plan | apps/hashicorp ÷ apps/objects | 50.00 s ÷ 5.00 s (4.00–9.00) | 10.00× | ≥ 10× | met |",
		"| apply | apps/hashicorp ÷ apps/objects | 60.00 s ÷ 10.00 s (9.00–11.00) | 6.00× | ≥ 7× | **missed** |",
		"| size | apps/hashicorp ÷ apps/objects | 12.00 MB ÷ 2.00 MB | 6.00× | ≥ 5× | met |",
		"| provider's peak memory | apps/objects | 151 MB | 151 MB | ≤ 150 MB | **missed** |",
	}
	rows := strings.Split(strings.TrimSpace(measured.verdicts()), "\n")[2:]
	if diff := cmp.Diff(want, rows); diff != "" {
		t.Errorf("the verdicts differ (-want +got):\n%s", diff)
	}
}
