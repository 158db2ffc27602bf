package crd

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Validate returns what the server would find wrong with a new object, after
// it has applied the defaults. A fault gives the field and the rule, but never
// the value. Fields that the schema lacks are left to [morph.Kind.Fit].
//
// Unknown values and placeholders are not judged, and neither is a rule that
// could depend on one. A version for which [Definition.Kind] reports false
// judges nothing.
func (d *Definition) Validate(ctx context.Context, object tree.Object) []*report.Fault {
	version := kinds.RefOf(object).GroupVersionKind().Version
	if !d.Serves(version) {
		return nil
	}
	v := d.version(version)
	checker, err := v.checker()
	if err != nil {
		return nil
	}
	open := tree.Find(object, func(v any) bool { return tree.IsUnknown(v) || v == morph.Placeholder })
	received, err := asReceived(object, open)
	if err != nil {
		return []*report.Fault{{Message: err.Error()}}
	}
	checker.prune(received)
	checker.fillDefaults(received)
	if v.hasStatus {
		delete(received, "status")
	}
	var faults []*report.Fault
	for _, found := range checker.check(ctx, write{object: received, open: open}) {
		faults = append(faults, &report.Fault{Path: found.path, Message: found.rule})
	}
	return faults
}

// asReceived returns a copy of an object in the Go types that the server would
// decode it to, with a placeholder in each of the open places.
func asReceived(object tree.Object, open tree.Paths) (tree.Object, error) {
	known := tree.Copy(object)
	for _, path := range open {
		path.Set(known, morph.Placeholder)
	}
	data, err := json.Marshal(known)
	if err != nil {
		return nil, err
	}
	var received tree.Object
	return received, kubejson.Unmarshal(data, &received)
}

// A checker does to an object what the server does under one version's schema.
type checker struct {
	structural *structuralschema.Structural
	prunes     bool
	validator  validation.SchemaValidator
	rules      func() *celRules
}

func newChecker(v *version) (*checker, error) {
	structural, err := v.structural()
	if err != nil {
		return nil, err
	}
	props, err := v.props()
	if err != nil {
		return nil, err
	}
	validator, _, err := validation.NewSchemaValidator(props)
	if err != nil {
		return nil, err
	}
	rules := sync.OnceValue(func() *celRules { return compileRules(structural) })
	return &checker{structural: structural, prunes: v.of.prunes(), validator: validator, rules: rules}, nil
}

func (c *checker) prune(object tree.Object) {
	if c.prunes {
		pruning.Prune(object, c.structural, true)
		defaulting.PruneNonNullableNullsWithoutDefaults(object, c.structural)
	}
}

func (c *checker) fillDefaults(object tree.Object) {
	defaulting.Default(object, c.structural)
}

// A write is an object that is sent to the server.
type write struct {
	object tree.Object
	// old is what the object replaces, and nil for a create.
	old tree.Object
	// open are the places whose values are not known.
	open tree.Paths
}

// check validates a write that has been pruned and defaulted, in the server's order.
func (c *checker) check(ctx context.Context, w write) []violation {
	var found []violation
	for _, err := range slices.Concat(
		validation.ValidateCustomResource(nil, w.object, c.validator),
		listtype.ValidateListSetsAndMaps(nil, c.structural, w.object),
	) {
		found = append(found, schemaViolation(err, w.object))
	}
	for _, err := range objectmeta.Validate(ctx, nil, w.object, c.structural, false) {
		found = append(found, embeddedViolation(err, w.object))
	}
	found = slices.DeleteFunc(found, func(v violation) bool { return w.open.Overlap(v.path) })
	if !slices.ContainsFunc(found, violation.blocksCEL) {
		found = append(found, c.rules().check(ctx, w)...)
	}
	slices.SortFunc(found, compareViolations)
	return slices.CompactFunc(found, func(a, b violation) bool { return compareViolations(a, b) == 0 })
}
