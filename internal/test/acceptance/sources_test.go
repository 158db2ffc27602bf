package acceptance

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"testing"
)

// readSources returns the rows of a folder's SOURCES.tsv, each by the names of its columns.
func readSources(t *testing.T, dir string) (rows []map[string]string) {
	sources, err := os.Open(filepath.Join(dir, "SOURCES.tsv"))
	check(t, err)
	defer sources.Close()
	reader := csv.NewReader(sources)
	reader.Comma = '\t'
	lines, err := reader.ReadAll()
	check(t, err)
	if len(lines) < 2 {
		t.Fatalf("%s lists nothing", sources.Name())
	}
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}
