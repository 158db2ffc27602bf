package benchmark

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

// linear is the workload that changes one large object, at two sizes.
const linear = "linear"

// A largeChange takes one object from one text to another.
type largeChange struct {
	name string
	// size is the smaller number of keys or items.
	size          int
	before, after func(size int) string
	// isDrift means that kubectl makes the change, and Terraform, given YAML text, undoes it.
	isDrift bool
}

var largeChanges = []largeChange{
	{name: "keys", size: 1000, before: configMap("old"), after: configMap("new")},
	{name: "items", size: 200, before: deployment("old", false), after: deployment("old", true)},
	{name: "item-values", size: 200, before: deployment("old", false), after: deployment("new", false)},
	{name: "key-drift", size: 1000, before: configMap("old"), after: configMap("new"), isDrift: true},
	{name: "item-drift", size: 200, before: deployment("old", false), after: deployment("new", true), isDrift: true},
}

func (c largeChange) tenfold() largeChange {
	c.name, c.size = c.name+"-"+tenfold, c.size*10
	return c
}

func linearTargets() (all []target) {
	for _, c := range largeChanges {
		all = append(all, target{cpuTime, linear + "/" + c.tenfold().name, linear + "/" + c.name, bound{limit: 12, isUpper: true}})
	}
	return all
}

func configMap(value string) func(int) string {
	return func(size int) string {
		var text strings.Builder
		text.WriteString("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: large, namespace: $NS}\ndata:\n")
		for i := range size {
			fmt.Fprintf(&text, "  key-%d: %s-%d\n", i, value, i)
		}
		return text.String()
	}
}

func deployment(value string, reversed bool) func(int) string {
	return func(size int) string {
		var text strings.Builder
		text.WriteString(`apiVersion: apps/v1
kind: Deployment
metadata: {name: large, namespace: $NS}
spec:
  paused: true
  selector: {matchLabels: {app: large}}
  template:
    metadata: {labels: {app: large}}
    spec:
      containers:
      - name: large
        image: large:1
        env:
`)
		for i := range size {
			if reversed {
				i = size - 1 - i
			}
			fmt.Fprintf(&text, "        - name: KEY_%d\n          value: %s-%d\n", i, value, i)
		}
		return text.String()
	}
}

func measureLargeChanges(t *testing.T, p programs) (measured results) {
	s := newSite(t)
	for _, small := range largeChanges {
		for _, change := range []largeChange{small, small.tenfold()} {
			t.Run(change.name, func(t *testing.T) {
				result := change.measure(t, s, p)
				t.Log(result.row())
				measured = append(measured, result)
			})
		}
	}
	return measured
}

// measure times the plan of the change, and its apply.
func (c largeChange) measure(t *testing.T, s *site, p programs) result {
	w, runner := acceptance.NewWorkspace(t, acceptance.Terraform, s.Cluster), cell{contender: asText}
	write := func(name string, text func(int) string) {
		w.Write(name, strings.ReplaceAll(text(scaled(c.size, *scale)), "$NS", w.Namespace))
	}
	manifest := `yamldecode(file("object.yaml"))`
	if c.isDrift {
		manifest = `file("object.yaml")`
	}
	w.Config(`resource "kubernetes_manifest" "large" { manifest = ` + manifest + ` }`)
	write("object.yaml", c.before)
	runner.initialise(t, w, s, p)
	runner.time(t, w, s, "apply", "-auto-approve")

	if c.isDrift {
		write("edited.yaml", c.after)
		w.Kubectl("replace", "--filename=edited.yaml")
	} else {
		write("object.yaml", c.after)
	}
	plan, apply := runner.time(t, w, s, "plan", "-out=change.tfplan"), runner.time(t, w, s, "apply", "change.tfplan")
	if apply.requests == 0 {
		t.Fatal("the apply changed nothing")
	}
	w.Succeed("plan", "-detailed-exitcode")
	return result{name: cellName(t), objects: 1, plan: plan, apply: apply, stateSize: runner.stateSize(w)}
}
