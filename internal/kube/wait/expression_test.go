package wait

import (
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/schematest"
)

const thing = `{kind: Thing, type: Opaque, metadata: {generation: 2}, spec: {size: 2, ratio: 2.5, none: null, list: []}, data: {key: hunter2},
  status: {observedGeneration: 2, built: 1, conditions: [{type: Ready, status: "True"}]}}`

func expressionVerdict(t *testing.T, object string, request Request) string {
	t.Helper()
	lacks, err := request.verdict(schematest.Object(t, object))
	if err != nil {
		return "fails: " + err.Error()
	}
	return lacks
}

func TestExpressions(t *testing.T) {
	const loop = "[0,1,2,3,4,5,6,7,8,9].all(i, "
	for _, test := range []struct {
		expression, failure Expression
		want                string
	}{
		{"status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')", "", ""},
		{"spec.ratio > spec.size && type == 'Opaque' && type(spec.size) == int", "", ""},
		{"sets.contains([1, 2], [spec.size]) && kind.lowerAscii() == 'thing' && status.?broken.orValue(true)", "", ""},
		{"!has(spec.none)", "status.broken || absent.field || spec.list[0]", ""},
		{"status.built >= spec.size", "", "its expression `status.built >= spec.size` to be true (status.built is `1`, spec.size is `2`)"},
		{"status.phase == 'Up'", "", "(status.phase is not set)"},
		{"spec.none > 1", "", "(spec.none is not set)"},
		{"spec.list.exists(x, x.up)", "", "(spec.list is `[]`)"},
		{"true", "status.built == 1", "fails: its failure_expression `status.built == 1` is true (status.built is `1`)"},
		{"kind > 1", "", "fails: its expression `kind > 1` cannot be evaluated: no such overload"},
		{"", "spec.size", "fails: its failure_expression `spec.size` cannot be evaluated: it gives a value of type int"},
		{Expression(strings.Repeat(loop, 9) + "true" + strings.Repeat(")", 9)), "", "cost limit exceeded"},
	} {
		got := expressionVerdict(t, thing, Request{Spec: Spec{Expression: test.expression, FailureExpression: test.failure}})
		if !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%s, %s: got %q, want %q", test.expression, test.failure, got, test.want)
		}
	}
}

func TestExpressionsIgnoreAStaleStatus(t *testing.T) {
	spec := Spec{Expression: "status.built == 1", FailureExpression: "status.built == 1"}
	got := expressionVerdict(t, strings.Replace(thing, "observedGeneration: 2", "observedGeneration: 1", 1), Request{Spec: spec})
	if want := "its expression `status.built == 1` to be true (its status is of generation 1, not yet of 2)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExpressionsShowNoSecret(t *testing.T) {
	for _, expression := range []Expression{
		"data.key == 'hunter3'", "data.key != 'hunter3'", "timestamp(data.key.upperAscii()) > timestamp(0)",
		"'a'.matches(data['key'] + '(')", "spec[data.key]", "data.all(data, data == 'hunter3')", "'a'.matches(.data.key + '(')",
	} {
		request := Request{Spec: Spec{Expression: expression, FailureExpression: expression}, Hidden: schematest.Paths("data.key")}
		if got := expressionVerdict(t, thing, request); got == "" || strings.Contains(strings.ToLower(got), "hunter") {
			t.Errorf("%s: got %q", expression, got)
		}
	}
}

func TestInvalidExpressionsAreRefused(t *testing.T) {
	for expression, want := range map[Expression]string{
		"spec.built >= ":          "line 1, column 15: Syntax error",
		"spec.name.startWith('')": "undeclared reference to 'startWith'.",
		"size(spec.list)":         "type int, not true or false",
		"data.key == 'hunter2":    "a string is not closed",
		`data.key "hunter2"`:      "stands where none can",
	} {
		if err := expression.Check(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%s: got %v, want %q", expression, err, want)
		}
	}
}
