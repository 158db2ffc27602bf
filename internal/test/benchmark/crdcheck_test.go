package benchmark

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
)

// crdCheck is the workload that plans a stricter schema for a CRD whose objects all break it.
const crdCheck = "crd-check"

var checkedObjects = []int{1_000, 10_000}

const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer, x-kubernetes-validations: [{rule: %s}]}
`

func crdCheckCell(objects int) string { return crdCheck + "/" + strconv.Itoa(objects) }

func (b *bench) measureCRDCheck(t *testing.T) {
	s := newSite(t)
	r := b.newRunner(t, s, crdCheck)
	r.Write("crd.yaml", fmt.Sprintf(widgetCRD, "self < 10"))
	r.install(contender{provider: ours, configuration: `resource "kubernetes_manifest" "crd" { manifest = file("crd.yaml") }`})
	r.terraform("apply", "-auto-approve")
	r.Write("crd.yaml", fmt.Sprintf(widgetCRD, "self < 3"))

	var stored int
	for _, objects := range checkedObjects {
		measured := result{objects: scaled(objects, *scale)}
		s.createWidgets(t, r.Namespace, stored, measured.objects)
		stored, r.cell = measured.objects, crdCheckCell(objects)
		s.awaitQuiet(t)
		for range mostPlans {
			measured.plans = append(measured.plans, r.terraform("plan", "-no-color"))
		}
		if printed := strings.Join(strings.Fields(strings.ReplaceAll(r.output, ",", "")), " "); !strings.Contains(printed, fmt.Sprint(stored, " Widget")) {
			t.Fatalf("the plan does not warn of all %d objects:\n%s", stored, r.output)
		}
		b.results.add(t, r.cell, measured)
	}
}

func (s *site) createWidgets(t *testing.T, namespace string, from, to int) {
	var group errgroup.Group
	group.SetLimit(16)
	for i := from; i < to; i++ {
		widget := fmt.Appendf(nil, `{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w%d"}, "spec": {"size": 5}}`, i)
		group.Go(func() error {
			return s.admin.Post().AbsPath("/apis/example.com/v1/namespaces", namespace, "widgets").Body(widget).Do(t.Context()).Error()
		})
	}
	check(t, group.Wait())
}
