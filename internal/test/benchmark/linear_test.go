package benchmark

import (
	"fmt"
	"strings"
	"testing"
)

// linear is the workload that changes one large object, at two sizes.
const linear = "linear"

// A largeChange takes one object from one text to another.
type largeChange struct {
	name string
	// title is what the table calls it.
	title string
	// size is the smaller number of keys or items.
	size          int
	before, after func(size int) string
	// isDrift means that kubectl makes the change, and Terraform, given YAML text, undoes it.
	isDrift bool
}

var largeChanges = []largeChange{
	{name: "keys", title: "every value of a ConfigMap", size: 1000, before: configMap("old"), after: configMap("new")},
	{name: "items", title: "the order of a container's `env`", size: 200, before: deployment("old", false), after: deployment("old", true)},
	{name: "item-values", title: "every value of that list", size: 200, before: deployment("old", false), after: deployment("new", false)},
	{name: "key-drift", title: "drift in every value of a ConfigMap", size: 1000, before: configMap("old"), after: configMap("new"), isDrift: true},
	{name: "item-drift", title: "drift in the order and the values of `env`", size: 200, before: deployment("old", false), after: deployment("new", true), isDrift: true},
}

func (c largeChange) tenfold() largeChange {
	c.name, c.size = c.name+"-tenfold", c.size*10
	return c
}

func (c largeChange) cell() string { return linear + "/" + c.name }

func largeChangeRows() (rows []row) {
	for _, c := range largeChanges {
		rows = append(rows, row{c.cell(), []string{c.title}}, row{c.tenfold().cell(), []string{c.title}})
	}
	return rows
}

func linearTargets() (all []target) {
	for _, c := range largeChanges {
		all = append(all, target{cpuTime, c.tenfold().cell(), c.cell(), atMost(12)})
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

func (b *bench) measureLargeChanges(t *testing.T) {
	s := newSite(t)
	for _, small := range largeChanges {
		for _, change := range []largeChange{small, small.tenfold()} {
			t.Run(change.name, func(t *testing.T) {
				b.results.add(t, change.cell(), change.measure(b.newRunner(t, s, change.cell())))
			})
		}
	}
}

// measure times the plan of the change, and its apply.
func (c largeChange) measure(r *runner) result {
	size := scaled(c.size, *scale)
	write := func(name string, text func(int) string) {
		r.Write(name, strings.ReplaceAll(text(size), "$NS", r.Namespace))
	}
	manifest := `yamldecode(file("object.yaml"))`
	if c.isDrift {
		manifest = `file("object.yaml")`
	}
	write("object.yaml", c.before)
	r.install(contender{provider: ours, configuration: `resource "kubernetes_manifest" "large" { manifest = ` + manifest + ` }`})
	r.terraform("apply", "-auto-approve")

	if c.isDrift {
		write("edited.yaml", c.after)
		r.Kubectl("replace", "--filename=edited.yaml")
	} else {
		write("object.yaml", c.after)
	}
	measured := r.change(size)
	r.Succeed("plan", "-detailed-exitcode")
	return measured
}
