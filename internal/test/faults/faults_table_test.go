package faults

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
)

// A faultTable gathers how each fault ended at each phase.
type faultTable struct {
	mu       sync.Mutex
	outcomes map[string]map[string]string

	tried, survived, lost int
}

func (table *faultTable) add(fault, phase string, survived bool) {
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.outcomes[fault] == nil {
		table.outcomes[fault] = map[string]string{}
	}
	table.tried++
	if survived {
		table.survived++
		table.outcomes[fault][phase] = cmp.Or(table.outcomes[fault][phase], "ok")
	} else {
		table.outcomes[fault][phase] = "FAILED"
	}
}

func (table *faultTable) addLost(objects int) {
	table.mu.Lock()
	defer table.mu.Unlock()
	table.lost += objects
}

func (table *faultTable) String() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(title string, cell func(phase string) string) {
		for _, p := range runPhases {
			title += "\t" + cell(p.name)
		}
		fmt.Fprintln(columns, title)
	}
	row("fault", func(phase string) string { return phase })
	for _, fault := range slices.Sorted(maps.Keys(table.outcomes)) {
		row(fault, func(phase string) string { return cmp.Or(table.outcomes[fault][phase], "-") })
	}
	_ = columns.Flush() // A strings.Builder takes every write.
	return fmt.Sprintf("%sfaults tried: %d, survived: %d, objects lost: %d", &text, table.tried, table.survived, table.lost)
}
