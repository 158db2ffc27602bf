package run

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
)

func TestPatternMatches(t *testing.T) {
	for _, c := range []struct {
		name, planned, applied string
		want                   bool
	}{
		{"an unknown value may be anything", `{metadata: {name: "?"}, a: 1}`, `{metadata: {name: x}, a: 1}`, true},
		{"or null", `{a: 1, b: "?"}`, `{a: 1}`, true},
		{"a list with an unknown item may be reordered", `{a: [x, "?"]}`, `{a: [b, x]}`, true},
		{"another known value", `{metadata: {name: "?"}, a: 1}`, `{metadata: {name: x}, a: 2}`, false},
		{"another name", `{metadata: {name: x}, a: "?"}`, `{metadata: {name: z}, a: 1}`, false},
		{"one more field", `{a: "?"}`, `{a: 1, b: 2}`, false},
		{"an unknown manifest", `"?"`, `{a: 1}`, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := PatternOf(schematest.Object(t, c.planned)).Matches(schematest.Object(t, c.applied)); got != c.want {
				t.Errorf("got %t", got)
			}
		})
	}
}

func TestPatternPassesThroughPrivateStateWithoutValues(t *testing.T) {
	stored, err := json.Marshal(PatternOf(schematest.Object(t, `{metadata: {name: "?"}, data: {word: planted}}`)))
	var read Pattern
	if err != nil || json.Unmarshal(stored, &read) != nil || strings.Contains(string(stored), "planted") {
		t.Fatalf("stored as %s, %v", stored, err)
	}
	if !read.Matches(schematest.Object(t, `{metadata: {name: x}, data: {word: planted}}`)) {
		t.Errorf("%s no longer matches", stored)
	}
}

// A scripted resource is replaced or new, and its steps come in any order with those of others.
type scripted struct {
	// old is "" for a new resource.
	old, name        string
	planned, applied tree.Object
}

func secretNamed(name any, size int) tree.Object {
	return tree.Object{"apiVersion": "v1", "kind": "Secret", "metadata": tree.Object{"name": name, "namespace": "n"}, "size": int64(size)}
}

func drawResource(t *rapid.T, i int) *scripted {
	r, size := &scripted{name: fmt.Sprint("name-", i)}, rapid.IntRange(1, 2).Draw(t, "size")
	r.old = rapid.SampledFrom([]string{"", r.name, "old-" + r.name}).Draw(t, "old")
	r.applied, r.planned = secretNamed(r.name, size), secretNamed(r.name, size)
	if r.old == r.name || rapid.Bool().Draw(t, "unknown") {
		r.planned = secretNamed(tree.Unknown{}, size)
	}
	return r
}

func TestExactlyTheRenamedObjectsAreUnwanted(t *testing.T) {
	proptest.Check(t, 500, func(t *rapid.T) {
		var plan, apply Handovers
		var steps []*scripted
		var want, got []string
		for i := range rapid.IntRange(1, 6).Draw(t, "resources") {
			r := drawResource(t, i)
			plan.Plan(r.planned)
			if steps = append(steps, r); r.old != "" {
				steps = append(steps, r)
			}
			if r.old != "" && r.old != r.name {
				want = append(want, r.old)
			}
		}
		for _, r := range rapid.Permutation(steps).Draw(t, "order") {
			if pattern := PatternOf(r.planned); r.old != "" {
				apply.Add(Handover{Object: kinds.RefOf(secretNamed(r.old, 0)), Successor: Successor{Pattern: pattern, Alike: plan.Alike(pattern, true)}})
				r.old = ""
				continue
			}
			apply.Created(kinds.RefOf(r.applied), r.applied)
			for _, handover := range apply.TakeUnwanted() {
				got = append(got, handover.Object.Name)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("%v are unwanted, want %v", got, want)
		}
	})
}

func TestFailedCreateLeavesItsHandoverOpen(t *testing.T) {
	var handovers Handovers
	handovers.Add(Handover{Object: kinds.RefOf(secretNamed("old", 1)), Successor: Successor{Pattern: PatternOf(secretNamed(tree.Unknown{}, 1))}})
	if len(handovers.Awaiting(secretNamed("new", 1))) != 1 || len(handovers.Awaiting(secretNamed("new", 2))) != 0 || handovers.AnyUnwanted() {
		t.Error("the object must await its own successor, and no other")
	}
}

func TestALookalikeThatMissesTheCountIsTold(t *testing.T) {
	var h Handovers
	successor := secretNamed(tree.Unknown{}, 1)
	if h.Plan(successor) || h.Plan(secretNamed("early", 1)) || h.Alike(PatternOf(successor), true) != 2 {
		t.Fatal("what is planned before the count is counted, and is not late")
	}
	if !h.Plan(secretNamed("late", 1)) || h.Plan(secretNamed("other", 2)) || h.Plan(nil) {
		t.Error("only a create that matches is late")
	}
}
