package wait

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// The general rules, for a custom kind without a Ready condition, go by the signs of life in its status.

// deepestState is how far below status a word counts, as in status.jobStatus.state.
const deepestState = 3

var (
	mainStates = []string{"phase", "state", "status", "health"}
	// stateName also finds the names of lesser states, such as updateStatus.
	stateName  = regexp.MustCompile(anyOf(`phase state status statuses health`) + `$`)
	flags      = []string{"ready", "healthy", "readyToUse", "applied", "valid"}
	errorTexts = []string{"error", "errorMessage", "errMsg", "failureMessage"}
	// counts pairs what an object has with what it should have.
	counts = map[string]string{
		"readyReplicas": "replicas", "availableReplicas": "replicas", "readyInstances": "instances", "readyPods": "pods",
		"numberReady": "desiredNumberScheduled", "availableNodes": "expectedNodes", "currentHealthy": "expectedMachines",
	}
)

// troubled finds the condition or the field by which an object says that it is busy or broken.
func troubled(live tree.Object) string {
	return cmp.Or(badCondition(live), badField(live))
}

func badCondition(live tree.Object) string {
	for _, condition := range listAt(live, conditionsPath) {
		if holdsBack(condition, live) {
			return describeCondition(condition)
		}
	}
	return ""
}

func holdsBack(condition any, live tree.Object) bool {
	name, reason := tree.Text(condition, "type"), tree.Text(condition, "reason")
	switch {
	case aside.MatchString(words(name)):
		return false
	case isBroken(name):
		return isTrue(condition)
	case isBusy(name) && !isGood(name) && isTrue(condition):
		// A Deployment's Progressing stays true at rest, and many operators copy that.
		return !isGood(reason) && (reason != "" || !hasGoodNews(live))
	case newsOfUpdates.MatchString(words(name)) || switchedOff.MatchString(words(reason)):
		return false
	}
	return isGood(name) && !isTrue(condition) || failurePattern.MatchString(affirmed(reason))
}

// isTrue allows for operators that list only the conditions that hold, and give them no status.
func isTrue(condition any) bool {
	return strings.EqualFold(cmp.Or(statusOf(condition), "True"), "True")
}

func hasGoodNews(live tree.Object) bool {
	return slices.ContainsFunc(listAt(live, conditionsPath), func(condition any) bool {
		return isGood(tree.Text(condition, "type")) && isTrue(condition)
	})
}

// badField goes by lesser states and by error texts only where nothing sums the object up,
// since they may be about an optional part or about the past.
func badField(live tree.Object) string {
	status, _ := statusPath.Get(live).(tree.Object)
	summedUp := hasGoodNews(live)
	for _, key := range slices.Concat(mainStates, flags) {
		text, _ := tree.ScalarText(status[key])
		if strings.EqualFold(text, "false") || isBusy(text) || isBroken(text) {
			return describeField(live, tree.At("status", key))
		}
		summedUp = summedUp || text != ""
	}
	if summedUp {
		return ""
	}
	if seen := badLesserState(live, []string{"status"}); seen != "" {
		return seen
	}
	for _, key := range errorTexts {
		if text := errorText(status, key); text != "" {
			return "status." + key + " is set: " + text
		}
	}
	return ""
}

func badLesserState(live tree.Object, within []string) string {
	fields, _ := tree.At(within...).Get(live).(tree.Object)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		place := append(slices.Clip(within), key)
		switch text, isText := fields[key].(string); {
		case aside.MatchString(words(key)):
		case isText && stateName.MatchString(words(key)) && (isBusy(text) || isBroken(text)):
			return describeField(live, tree.At(place...))
		case !isText && len(within) < deepestState:
			if seen := badLesserState(live, place); seen != "" {
				return seen
			}
		}
	}
	return ""
}

// describeField gives the value of a field, and the explanation that stands beside it.
func describeField(live tree.Object, path tree.Path) string {
	seen := path.String() + " is not set"
	if value := path.Get(live); value != nil && value != "" {
		seen = path.String() + " is " + quote(value, false)
	}
	beside, why := path[:len(path)-1].Get(live), ""
	for _, key := range slices.Concat(errorTexts, []string{"message", "reason", "phaseReason"}) {
		why = cmp.Or(why, errorText(beside, key))
	}
	return joinWords(seen, why)
}

// errorText reads an error that is a text, or an object with a message.
func errorText(fields any, key string) string {
	return strings.TrimSpace(cmp.Or(tree.Text(fields, key), tree.Text(fields, key, "message")))
}

// shortfall finds a count of pods or nodes that is below its aim.
func shortfall(live tree.Object, schema *openapi.Schema) string {
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		have, reported := integerAt(live, "status", key)
		made := count(live, counts[key])
		asked, _ := integerAt(live, "spec", counts[key])
		// A zero is left out. Some schemas name availableReplicas though nothing ever sets it.
		isZero := made > 0 && key != "availableReplicas" && schema.At(statusPath).Names(key)
		if want := max(made, asked); (reported || isZero) && have < want {
			return fmt.Sprintf("status.%s is %d of %d", key, have, want)
		}
	}
	return ""
}

// unreported waits for the controller's first word, if the schema has room for one.
// An Unknown condition does not count: a CRD may give that as a default.
func unreported(live tree.Object, schema *openapi.Schema) string {
	if conditions := listAt(live, conditionsPath); len(conditions) > 0 {
		if slices.ContainsFunc(conditions, func(c any) bool { return statusOf(c) != "Unknown" && staleCondition(live, c) == "" }) {
			return ""
		}
		return "its conditions are all unknown or of an older generation"
	}
	status, _ := statusPath.Get(live).(tree.Object)
	isEmpty := true
	for key, value := range status {
		if _, isList := value.([]any); isSign(key) && !isList && (!tree.IsZero(value) || counts[key] != "") {
			return ""
		}
		isEmpty = isEmpty && tree.IsZero(value)
	}
	if schema.At(statusPath).Names("conditions") {
		return "it reports no conditions"
	}
	signs := slices.DeleteFunc(schema.At(statusPath).FieldNames(), func(key string) bool { return !isSign(key) })
	if isEmpty && len(signs) > 0 {
		return "its controller has not set status." + strings.Join(signs, " or status.")
	}
	return ""
}

func isSign(key string) bool {
	return key == "observedGeneration" || slices.Contains(flags, key) || counts[key] != "" ||
		stateName.MatchString(words(key)) && !aside.MatchString(words(key))
}
