package wait

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
)

// An evaluation is what an expression says of one version of an object.
type evaluation struct {
	holds bool
	// name stands for the expression in a message.
	name string
	// seen tells the values that it went by.
	seen string
}

// evaluate runs the expression of an argument. One that reads a hidden field is
// not quoted, and neither is its error: either may hold the secret in any spelling.
func (r Request) evaluate(live tree.Object, argument string, expression Expression) (evaluation, error) {
	compiled, err := expression.compile()
	if err != nil {
		return evaluation{}, err
	}
	hidden := slices.ContainsFunc(compiled.reads, r.hides)
	result := evaluation{name: "its " + argument}
	if !hidden {
		result.name += fmt.Sprintf(" %#q", strings.Join(strings.Fields(string(expression)), " "))
	}
	for _, path := range compiled.reads {
		if stale := staleAt(live, path); stale != "" {
			result.seen = r.ifStatusIsShown(stale)
			return result, nil
		}
	}
	result.seen = r.describeFields(live, compiled.fields)
	if result.holds, err = compiled.holds(live); err == nil {
		return result, nil
	}
	if hidden {
		return result, fmt.Errorf("%s cannot be evaluated, and the cause is not shown because it reads a sensitive field. Correct the expression", result.name)
	}
	return result, fmt.Errorf("%s cannot be evaluated: %s. Correct the expression", result.name, gap{err.Error(), result.seen})
}

func (r Request) describeFields(live tree.Object, paths tree.Paths) string {
	texts := make([]string, len(paths))
	for i, path := range paths {
		var state string
		if value := path.Get(live); value != nil {
			state = quote(value, r.hides(path))
		} else if _, ruledOut := r.Schema.RulesOut(path); ruledOut {
			state = "no field of this kind"
		}
		texts[i] = path.String() + " is " + cmp.Or(state, "not set")
	}
	return strings.Join(texts, ", ")
}

// expressionGap returns what the spec's expression misses, or the failure that its failure expression finds.
func (r Request) expressionGap(live tree.Object) (gap, error) {
	if r.Spec.FailureExpression != "" {
		failed, err := r.evaluate(live, "failure_expression", r.Spec.FailureExpression)
		if err != nil {
			return gap{}, err
		}
		if failed.holds {
			return gap{}, &failure{failed.name + " is true", failed.seen, "Correct the cause, then run again"}
		}
	}
	if r.Spec.Expression == "" {
		return gap{}, nil
	}
	awaited, err := r.evaluate(live, "expression", r.Spec.Expression)
	if err != nil || awaited.holds {
		return gap{}, err
	}
	return gap{awaited.name + " to be true", awaited.seen}, nil
}
