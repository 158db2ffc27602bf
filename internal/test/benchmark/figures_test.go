package benchmark

import (
	"fmt"
	"slices"
	"testing"
)

const megabyte = 1e6

// A result holds all that was measured in one cell.
type result struct {
	// objects is the size of the workload.
	objects                int
	applies, plans, starts []cost
	// bytes is the size of the state, or for starts that of the binary.
	bytes int
}

// results are by cell, whose name is WORKLOAD/CONTENDER.
type results map[string]result

// add joins a trial to the earlier ones of its cell, and logs it in case the run is cut short.
func (rs results) add(t *testing.T, cell string, trial result) {
	t.Logf("apply %s, plan %s; CPU of the CLI %s, the provider %s, the server %s; requests %s",
		applyTime.text(trial), planTime.text(trial), pair(cliCPU)(trial), pair(providerCPU)(trial), pair(serverCPU)(trial), pair(requests)(trial))
	before := rs[cell]
	trial.applies, trial.plans = append(before.applies, trial.applies...), append(before.plans, trial.plans...)
	rs[cell] = trial
}

// A quantity is one number of a cost.
type quantity struct {
	unit
	of func(cost) float64
}

type unit struct {
	decimals int
	symbol   string
}

var (
	seconds   = unit{2, " s"}
	megabytes = unit{0, " MB"}

	elapsed     = quantity{seconds, func(c cost) float64 { return c.elapsed.Seconds() }}
	cliCPU      = quantity{unit{1, " s"}, func(c cost) float64 { return c.cliCPU.Seconds() }}
	serverCPU   = quantity{unit{1, " s"}, func(c cost) float64 { return c.serverCPU }}
	providerCPU = quantity{seconds, func(c cost) float64 { return c.cpu.Seconds() }}
	requests    = quantity{unit{}, func(c cost) float64 { return float64(c.requests) }}
	dryRuns     = quantity{unit{}, func(c cost) float64 { return float64(c.dryRuns) }}
	writes      = quantity{unit{}, func(c cost) float64 { return float64(c.writes) }}
	downloads   = quantity{unit{}, func(c cost) float64 { return float64(c.downloads) }}
	peakMemory  = quantity{megabytes, func(c cost) float64 { return float64(c.peakMemory) / megabyte }}
)

// A sample holds the values of one figure in rising order. It is empty if the figure was not measured.
type sample []float64

func (q quantity) in(costs []cost) (values sample) {
	for _, c := range costs {
		values = append(values, q.of(c))
	}
	slices.Sort(values)
	return values
}

func (s sample) median() float64 {
	if len(s) == 0 {
		return 0
	}
	return (s[(len(s)-1)/2] + s[len(s)/2]) / 2
}

// A figure is what a table shows of a result, or a target bounds.
type figure struct {
	name string
	unit
	of func(result) sample
}

func ofApplies(name string, q quantity) figure {
	return figure{name, q.unit, func(r result) sample { return q.in(r.applies) }}
}

func ofPlans(name string, q quantity) figure {
	return figure{name, q.unit, func(r result) sample { return q.in(r.plans) }}
}

var (
	applyTime = ofApplies("apply", elapsed)
	planTime  = ofPlans("plan", elapsed)
	startTime = figure{"start", unit{1, " ms"}, func(r result) sample {
		return quantity{of: func(c cost) float64 { return c.elapsed.Seconds() * 1000 }}.in(r.starts)
	}}
	size    = figure{"size", unit{2, " MB"}, func(r result) sample { return sample{float64(r.bytes) / megabyte} }}
	cpuTime = figure{"provider's CPU time", seconds, func(r result) sample {
		return sample{providerCPU.in(r.applies).median() + providerCPU.in(r.plans).median()}
	}}
	memory = figure{"provider's peak memory", megabytes, func(r result) sample {
		return sample{max(peakMemory.in(r.applies).median(), peakMemory.in(r.plans).median())}
	}}
)

const nothing = "–"

func (u unit) format(value float64) string {
	if value == 0 {
		return nothing
	}
	return fmt.Sprintf("%.*f%s", u.decimals, value, u.symbol)
}

// text gives the median, and the least and the most if they differ.
func (f figure) text(r result) string {
	values := f.of(r)
	text := f.format(values.median())
	if len(values) > 1 && values[0] != values[len(values)-1] {
		text += fmt.Sprintf(" (%.*[2]f–%.[1]*[3]f)", f.decimals, values[0], values[len(values)-1])
	}
	return text
}

// pair gives the medians of the applies and of the plans.
func pair(q quantity) func(result) string {
	return func(r result) string {
		return q.format(q.in(r.applies).median()) + " / " + q.format(q.in(r.plans).median())
	}
}
