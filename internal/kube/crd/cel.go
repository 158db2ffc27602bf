package crd

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
)

// celRules are the x-kubernetes-validations of one schema.
//
// The server's message for a rule can quote a value, through messageExpression
// or an error in the evaluation. So each rule is compiled with its number for a
// message, and a failure is worded from the rule as it was declared.
type celRules struct {
	declared  []apiextensionsv1.ValidationRule
	numbered  *structuralschema.Structural
	validator *cel.Validator
}

var ruleNumber = regexp.MustCompile(`rule#(\d+)$`)

func compileRules(structural *structuralschema.Structural) *celRules {
	if structural == nil {
		return &celRules{}
	}
	r := &celRules{numbered: structural.DeepCopy()}
	number := structuralschema.Visitor{Structural: func(s *structuralschema.Structural) bool {
		// DeepCopy shares the rules with the original.
		rules := make(apiextensionsv1.ValidationRules, len(s.XValidations))
		for i, rule := range s.XValidations {
			rules[i] = apiextensionsv1.ValidationRule{Rule: rule.Rule, OptionalOldSelf: rule.OptionalOldSelf, Message: "rule#" + strconv.Itoa(len(r.declared))}
			r.declared = append(r.declared, rule)
		}
		s.XValidations = rules
		return true
	}}
	number.Visit(r.numbered)
	r.validator = cel.NewValidator(r.numbered, true, celconfig.PerCallLimit)
	return r
}

// hasTransitions reports whether a rule may look at the old object.
func (r *celRules) hasTransitions() bool {
	return slices.ContainsFunc(r.declared, func(rule apiextensionsv1.ValidationRule) bool {
		return strings.Contains(rule.Rule, cel.OldScopedVarName)
	})
}

// check ratchets unless correlated is nil.
func (r *celRules) check(ctx context.Context, w write, correlated *common.CorrelatedObject) []violation {
	if r.validator == nil {
		return nil
	}
	// A nil map would count as an old object.
	var old any
	if w.old != nil {
		old = w.old
	}
	var options []cel.Option
	if correlated != nil {
		options = append(options, cel.WithRatcheting(correlated))
	}
	errs, _ := r.validator.Validate(ctx, nil, r.numbered, w.object, old, celconfig.RuntimeCELCostBudget, options...)
	var found []violation
	for _, err := range errs {
		match, self := ruleNumber.FindStringSubmatch(err.Detail), locate(err.Field, w.object)
		// An error with no number is a rule that does not compile here, which is for the server to judge.
		if match == nil || w.open.Overlap(self) {
			continue
		}
		number, _ := strconv.Atoi(match[1])
		rule := r.declared[number]
		path := self.Child(locate(rule.FieldPath, self.Get(w.object))...)
		found = append(found, violation{path: path, rule: describeRule(rule), expression: rule.Rule})
	}
	return found
}

func describeRule(rule apiextensionsv1.ValidationRule) string {
	if message := strings.TrimSpace(rule.Message); message != "" {
		return "breaks the rule " + strconv.Quote(message)
	}
	return "breaks the rule `" + strings.Join(strings.Fields(rule.Rule), " ") + "`"
}
