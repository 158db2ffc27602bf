package crd

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

const mostFindings = 10

// A tally counts the objects that share a fate. It keeps only as much as a
// message shows, so its size does not depend on their number.
type tally struct {
	names report.Names
	// findings are the different things that were found, such as fields.
	findings     []string
	moreFindings bool
}

func (t *tally) add(object tree.Object, findings ...string) {
	ref := kinds.RefOf(object)
	t.names.Add(strings.TrimPrefix(ref.Namespace+"/"+ref.Name, "/"))
	for _, finding := range findings {
		switch {
		case slices.Contains(t.findings, finding):
		case len(t.findings) < mostFindings:
			t.findings = append(t.findings, finding)
		default:
			t.moreFindings = true
		}
	}
}

func (t *tally) addIfAny(object tree.Object, findings []string) {
	if len(findings) > 0 {
		t.add(object, findings...)
	}
}

// objects gives the count and the first names: "2 Widget objects (shop/a, shop/b)".
func (t *tally) objects(kind string) string {
	return fmt.Sprintf("%s (%s)", counted(t.names.Count, kind), &t.names)
}

func (t *tally) found(separator string) string {
	listed := strings.Join(slices.Sorted(slices.Values(t.findings)), separator)
	if t.moreFindings {
		listed += separator + "and more"
	}
	return listed
}

func counted(count int, kind string) string {
	if count == 1 {
		return "1 " + kind + " object"
	}
	return fmt.Sprintf("%d %s objects", count, kind)
}
