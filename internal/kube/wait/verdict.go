package wait

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

var statusPath = tree.At("status")

// A gap is one thing that an object lacks. The zero value is no gap.
type gap struct {
	// awaited completes "waiting for".
	awaited string
	// seen says what the object shows instead.
	seen string
}

func (g gap) String() string {
	if g.seen == "" {
		return g.awaited
	}
	return g.awaited + " (" + g.seen + ")"
}

// A failure is an object's own word that it will not get any further.
type failure struct {
	what string
	// why quotes the object's status.
	why    string
	remedy string
}

func (f *failure) Error() string {
	return gap{f.what, f.why}.String() + ". " + f.remedy
}

// verdict is the [Check] of a request.
func (r Request) verdict(live tree.Object) (string, error) {
	if live == nil {
		return "it to exist", nil
	}
	unmet, err := r.expressionGap(live)
	if err != nil {
		return "", err
	}
	gaps, failed := r.gaps(live)
	gaps = slices.DeleteFunc(append(gaps, unmet), func(g gap) bool { return g == gap{} })
	// The object's own failure counts only while something is missing: it may be what is awaited.
	if len(gaps) == 0 {
		return "", nil
	}
	if failed = cmp.Or(failureOf(live), failed); failed != nil {
		failed.why = r.ifStatusIsShown(failed.why)
		if r.Spec.Completed {
			// Whoever runs a hook knows how it runs again.
			failed.remedy = "Correct the cause"
		}
		return "", failed
	}
	texts := make([]string, len(gaps))
	for i, g := range gaps {
		texts[i] = g.String()
	}
	return strings.Join(texts, " and for "), nil
}

func (r Request) gaps(live tree.Object) (gaps []gap, failed *failure) {
	for _, field := range r.Spec.Fields {
		gaps = append(gaps, r.fieldGap(live, field))
	}
	inStatus := func(awaited, seen string) {
		if seen != "" {
			gaps = append(gaps, gap{awaited, r.ifStatusIsShown(seen)})
		}
	}
	for _, condition := range r.Spec.Conditions {
		condition.Status = cmp.Or(condition.Status, "True")
		inStatus(fmt.Sprintf("condition %s to be %s", condition.Type, condition.Status), condition.unmet(live))
	}
	rollout := rulesOf(live).rollout
	if r.Spec.Rollout && rollout != nil {
		inStatus("the rollout to finish", cmp.Or(staleStatus(live), rollout(live)))
	}
	if completed := rulesOf(live).completed; r.Spec.Completed && completed != nil {
		inStatus("it to complete", completed(live))
	}
	if r.Spec.asksReady(live) {
		var seen string
		seen, failed = r.unready(live)
		inStatus("it to be ready", seen)
	}
	return gaps, failed
}

func (r Request) ifStatusIsShown(text string) string {
	if r.Hidden.Overlap(statusPath) {
		return ""
	}
	return text
}

// hides counts in the copy of every field that client-side kubectl apply leaves.
func (r Request) hides(path tree.Path) bool {
	return r.Hidden.Overlap(path) || len(r.Hidden) > 0 && kinds.LastApplied.Overlaps(path)
}

// failureOf ignores a failure of an older generation, which the latest write may cure.
func failureOf(live tree.Object) *failure {
	if failed := rulesOf(live).failed; failed != nil && staleStatus(live) == "" {
		return failed(live)
	}
	return nil
}
