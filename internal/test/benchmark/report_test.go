package benchmark

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

const megabyte = 1e6

type results []result

func (rs results) find(name string) (result, bool) {
	if i := slices.IndexFunc(rs, func(r result) bool { return r.name == name }); i >= 0 {
		return rs[i], true
	}
	return result{}, false
}

// conditions says what a reader needs to compare two runs.
func conditions() string {
	crds := "the corpus's"
	if *corpusDir == "" {
		crds = "generated"
	}
	text := fmt.Sprintf("Scale %g, %s CRDs, %d cores of %s/%s.", *scale, crds, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	if *scale != 1 {
		text += " The targets are meant for scale 1."
	}
	if *profileDir != "" {
		text += " Profiling slowed this provider."
	}
	return text
}

func (rs results) table() string {
	table := markdownHeader("Cell", "Objects", "First apply", "Empty plan", "State", "Terraform's CPU (apply / plan)",
		"Requests (apply / plan)", "Provider's CPU (apply / plan)", "Provider's peak memory")
	for _, r := range rs {
		table += r.row() + "\n"
	}
	return table
}

func (r result) row() string {
	provider := []string{"–", "–", "–"}
	if r.apply.cpu > 0 {
		provider = []string{
			fmt.Sprintf("%d / %d", r.apply.requests, r.plan.requests),
			fmt.Sprintf("%.2f s / %.2f s", r.apply.cpu.Seconds(), r.plan.cpu.Seconds()),
			fmt.Sprintf("%.0f MB", memory.of(r)),
		}
	}
	return markdownRow(append([]string{
		r.name,
		strconv.Itoa(r.objects),
		fmt.Sprintf("%.2f s", applyTime.of(r)),
		fmt.Sprintf("%.2f s", planTime.of(r)),
		fmt.Sprintf("%.2f MB", stateSize.of(r)),
		fmt.Sprintf("%.1f s / %.1f s", (r.apply.totalCPU - r.apply.cpu).Seconds(), (r.plan.totalCPU - r.plan.cpu).Seconds()),
	}, provider...))
}

func (rs results) verdicts() string {
	var rows string
	for _, target := range slices.Concat(targets, linearTargets()) {
		if columns := target.verdict(rs); columns != nil {
			rows += markdownRow(columns) + "\n"
		}
	}
	if rows == "" {
		return ""
	}
	return markdownHeader("Figure", "Cells", "Target", "Measured", "Verdict") + rows
}

func markdownHeader(titles ...string) string {
	return markdownRow(titles) + "\n" + strings.Repeat("|---", len(titles)) + "|\n"
}

func markdownRow(columns []string) string {
	return "| " + strings.Join(columns, " | ") + " |"
}
