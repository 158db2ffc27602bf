package benchmark

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A section is a part of the report that has a place in a page.
type section struct{ name, text string }

// sections leaves out the tables for which nothing was measured.
func (rs results) sections() []section {
	var checked []row
	for _, objects := range checkedObjects {
		checked = append(checked, row{cell: crdCheckCell(objects)})
	}
	timings := []column{{"First apply", applyTime.text}, {"Empty plan", planTime.text}, {"State", size.text}}
	objects := column{"Objects", func(r result) string { return strconv.Itoa(r.objects) }}
	peak, names := column{"Provider's peak memory", memory.text}, []string{"Workload", "Tool"}
	return slices.DeleteFunc([]section{
		{"conditions", conditions()},
		{"bundles", rs.table(names, contestRows(asBundle, kubectl, concurrentKubectl), timings...)},
		{"one-change", rs.table(nil, []row{{cell: tenfoldApps.name + "/" + oneChange}}, objects,
			column{"Plan", planTime.text}, column{"Dry runs in the plan", planDryRuns.text},
			column{"Apply of that plan", applyTime.text}, column{"Writes", applyWrites.text})},
		{chart, rs.table([]string{"Tool"}, chartRows(), append(slices.Clip(timings), peak)...)},
		{"manifests", rs.table(names, contestRows(asLeanText, asText, asObjects, kubectlManifest, hashicorp), timings...)},
		{"costs", rs.table(names, contestRows(asBundle, kubectl, asLeanText, asText, asObjects, kubectlManifest, hashicorp),
			column{"Requests", pair(requests)}, column{"CPU of Terraform or kubectl", pair(cliCPU)},
			column{"Provider's CPU", pair(providerCPU)}, column{"API server's CPU", pair(serverCPU)}, peak)},
		{linear, rs.table([]string{"Change"}, largeChangeRows(), column{"Keys or items", objects.text},
			column{"Plan of the change", planTime.text}, column{"Apply of that plan", applyTime.text}, column{"Provider's CPU in both", cpuTime.text})},
		{crdCheck, rs.table(nil, checked, objects, column{"Plan", planTime.text}, column{"Provider's CPU", planCPU.text}, peak)},
		{start, rs.table(nil, []row{{cell: start + "/provider"}}, column{"Start", startTime.text}, column{"Binary", size.text})},
	}, func(s section) bool { return s.text == "" })
}

// conditions says what a reader needs to compare two runs.
func conditions() string {
	crds := "the CRDs of real install files"
	if *corpusDir == "" {
		crds = "generated CRDs"
	}
	text := fmt.Sprintf("The run had %d cores of %s/%s, and used %s.", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, crds)
	if *scale != 1 {
		text += fmt.Sprintf(" Its workloads had %g times their usual size.", *scale)
	}
	if *profileDir != "" {
		text += " Profiling slowed this provider."
	}
	return text + "\n"
}

type row struct {
	cell   string
	labels []string
}

type column struct {
	title string
	text  func(result) string
}

func contestRows(contenders ...contender) (rows []row) {
	for _, contest := range contests {
		for _, c := range contenders {
			rows = append(rows, row{contest.workload.name + "/" + c.name, []string{"`" + contest.workload.name + "`", c.title}})
		}
	}
	return rows
}

func chartRows() (rows []row) {
	for _, e := range chartContest.entries {
		rows = append(rows, row{chart + "/" + e.contender.name, []string{e.contender.title}})
	}
	return rows
}

// table has the rows that were measured. The titles are those of their labels.
func (rs results) table(titles []string, rows []row, columns ...column) string {
	var lines [][]string
	for _, row := range rows {
		if measured, found := rs[row.cell]; found {
			line := slices.Clone(row.labels)
			for _, column := range columns {
				line = append(line, column.text(measured))
			}
			lines = append(lines, line)
		}
	}
	for _, column := range columns {
		titles = append(slices.Clip(titles), column.title)
	}
	return markdownTable(titles, lines)
}

func markdownTable(titles []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	var table strings.Builder
	fmt.Fprintf(&table, "| %s |\n%s|\n", strings.Join(titles, " | "), strings.Repeat("|---", len(titles)))
	for _, row := range rows {
		fmt.Fprintf(&table, "| %s |\n", strings.Join(row, " | "))
	}
	return table.String()
}

func (s section) marked() string {
	return fmt.Sprintf("<!-- bench %s -->\n\n%s\n<!-- end -->", s.name, s.text)
}

// fillPage puts each section between its markers, and leaves the rest of the page as it is.
func fillPage(t *testing.T, path string, sections []section) {
	page := readFile(t, path)
	for _, s := range sections {
		place := regexp.MustCompile(`(?s)<!-- bench ` + s.name + ` -->.*?<!-- end -->`)
		if !place.MatchString(page) {
			t.Errorf("%s has no place for the section %s", path, s.name)
		}
		page = place.ReplaceAllLiteralString(page, s.marked())
	}
	check(t, os.WriteFile(path, []byte(page), 0o600))
}

func TestFillPage(t *testing.T) {
	path := t.TempDir() + "/page.md"
	page := func(text string) string {
		return "Before.\n" + section{"a", text}.marked() + "\nBetween.\n" + section{"b", "kept\n"}.marked()
	}
	check(t, os.WriteFile(path, []byte(page("old\n")), 0o600))
	fillPage(t, path, []section{{"a", "$1 new\n"}})
	if got, want := readFile(t, path), page("$1 new\n"); got != want {
		t.Errorf("the page is\n%s\nwant\n%s", got, want)
	}
}
