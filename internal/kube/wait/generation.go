package wait

import (
	"fmt"
	"strconv"

	"terraform-provider-kubernetes/internal/tree"
)

// staleStatus says why the object's status tells nothing of its present spec,
// or "" if it does. A status that names no generation has to be taken as it is.
func staleStatus(live tree.Object) string {
	observed, named := integerAt(live, "status", "observedGeneration")
	switch {
	case named:
		return lag(live, "its status", observed)
	case rulesOf(live).namesGeneration && tree.At("status", "observedGeneration").Get(live) == nil:
		return "its controller has not seen it yet"
	}
	return ""
}

// staleCondition prefers a condition's own generation, since some controllers
// advance the status's only when they succeed.
func staleCondition(live tree.Object, condition any) string {
	if observed, named := integerAt(condition, "observedGeneration"); named {
		return lag(live, tree.Text(condition, "type"), observed)
	}
	return staleStatus(live)
}

// staleAt says why the value at a place is out of date, or "" if it is not.
func staleAt(live tree.Object, place tree.Path) string {
	switch depth := len(conditionsPath); {
	case conditionsPath.Covers(place) && len(place) > depth:
		return staleCondition(live, place[:depth+1].Get(live))
	case statusPath.Covers(place):
		return staleStatus(live)
	}
	return ""
}

func lag(live tree.Object, subject string, observed int64) string {
	if generation, named := integerAt(live, "metadata", "generation"); named && observed < generation {
		return fmt.Sprintf("%s is of generation %d, not yet of %d", subject, observed, generation)
	}
	return ""
}

// integerAt reads digits too, which is how Argo Rollouts writes a generation.
func integerAt(root any, keys ...string) (int64, bool) {
	text, _ := tree.ScalarText(tree.At(keys...).Get(root))
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}
