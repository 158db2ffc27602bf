package crd

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	mostNames    = 5
	mostFindings = 10
)

// A tally counts the objects that share a fate. It keeps only as much as a
// message shows, so its size does not depend on their number.
type tally struct {
	count int
	names []string
	// findings are the different things that were found, such as fields.
	findings     []string
	moreFindings bool
}

func (t *tally) add(object tree.Object, findings ...string) {
	if t.count++; len(t.names) < mostNames {
		ref := kinds.RefOf(object)
		t.names = append(t.names, strings.TrimPrefix(ref.Namespace+"/"+ref.Name, "/"))
	}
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

// objects gives the count and the first names: "2 Widget objects (shop/a, shop/b)".
func (t *tally) objects(kind string) string {
	listed := strings.Join(t.names, ", ")
	if more := t.count - len(t.names); more > 0 {
		listed += fmt.Sprintf(" and %d more", more)
	}
	return fmt.Sprintf("%s (%s)", counted(t.count, kind), listed)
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
