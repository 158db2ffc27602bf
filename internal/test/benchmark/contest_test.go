package benchmark

import (
	"slices"
	"strings"
	"testing"
)

// A contest sets contenders against each other at one workload.
type contest struct {
	workload workload
	entries  []entry
}

type entry struct {
	contender contender
	rounds    int
}

// onRequest is the number of rounds of a cell that is too slow for every run. It runs once if its contender is named.
const onRequest = 0

// The contenders that a target compares are next to each other, so that they run at nearly the same time.
var contests = []contest{
	{apps, []entry{
		{asBundle, 2}, {kubectl, 2}, {concurrentKubectl, 1}, {asLeanText, 2}, {kubectlManifest, 2},
		{asText, 2}, {baseline, 2}, {baselineBundle, 2}, {asObjects, 1}, {hashicorp, 1},
	}},
	{custom, []entry{{asBundle, 2}, {kubectl, 2}, {asLeanText, 2}, {kubectlManifest, 2}, {asObjects, onRequest}, {hashicorp, onRequest}}},
	{crds, []entry{{asBundle, 2}, {baselineBundle, 2}, {kubectl, 2}, {kubectlManifest, 1}, {asText, 1}, {baseline, 1}, {asObjects, onRequest}, {hashicorp, onRequest}}},
	{tenfoldApps, []entry{{asBundle, 1}, {kubectl, 1}, {asLeanText, onRequest}}},
}

// hold runs the trials of a contest on one site, or those of a large workload on a new site each.
func (b *bench) hold(t *testing.T, c contest) {
	var shared *site
	turns := c.turns(strings.Fields(*onlyContenders), *mostRounds)
	if len(turns) > 0 && !c.workload.isLarge {
		shared = newBusySite(t)
	}
	for _, contender := range turns {
		t.Run(contender.name, func(t *testing.T) {
			s := shared
			if s == nil {
				s = newBusySite(t)
			}
			b.runTrial(t, s, c.workload, contender)
		})
	}
}

// turns returns the contenders in the order of their trials. Every other round
// runs backwards, so that a machine that speeds up or slows down favours nobody.
func (c contest) turns(named []string, mostRounds int) (turns []contender) {
	for round := range mostRounds {
		var due []contender
		for _, e := range c.entries {
			if round < e.roundsAmong(named) {
				due = append(due, e.contender)
			}
		}
		if round%2 == 1 {
			slices.Reverse(due)
		}
		turns = append(turns, due...)
	}
	return turns
}

func (e entry) roundsAmong(named []string) int {
	switch {
	case e.contender.provider == earlier && *baselineBinary == "":
		return 0
	case len(named) == 0:
		return e.rounds
	case slices.Contains(named, e.contender.name):
		return max(e.rounds, 1)
	}
	return 0
}

func TestTurns(t *testing.T) {
	c := contest{entries: []entry{{asBundle, 3}, {kubectl, 2}, {asText, 1}, {hashicorp, onRequest}}}
	for named, want := range map[string]string{
		"":                  "bundle kubectl text kubectl bundle bundle",
		"kubectl hashicorp": "kubectl hashicorp kubectl",
	} {
		var got []string
		for _, contender := range c.turns(strings.Fields(named), 3) {
			got = append(got, contender.name)
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("with the contenders %q, the turns are %q, want %q", named, got, want)
		}
	}
}
