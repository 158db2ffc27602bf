package crd

import (
	"context"
	"slices"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"

	"terraform-provider-kubernetes/internal/tree"
)

// A checker does to an object what one release of the server does under one version's schema.
type checker struct {
	structural *structuralschema.Structural
	prunes     bool
	validator  validation.SchemaValidator
	rules      func() *celRules
}

func newChecker(v *version, r release) (*checker, error) {
	structural, err := v.structural()
	if err != nil {
		return nil, err
	}
	props, err := v.props()
	if err != nil {
		return nil, err
	}
	validator, err := r.validator(props)
	if err != nil {
		return nil, err
	}
	return &checker{structural: structural, prunes: v.of.prunes(), validator: validator, rules: v.rules}, nil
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

// decoded returns a copy of an object as the server would hold it in an API version, or nil for nil.
func (c *checker) decoded(object tree.Object, apiVersion string) tree.Object {
	if object == nil {
		return nil
	}
	object = tree.Copy(object)
	object["apiVersion"] = apiVersion
	c.prune(object)
	c.fillDefaults(object)
	return object
}

// A write is an object that is sent to the server.
type write struct {
	object tree.Object
	// old is what the object replaces, and nil for a create.
	old tree.Object
	// open are the places whose values are not known.
	open     tree.Paths
	leniency leniency
}

// A leniency says which faults a write is let off because the old object has them too.
type leniency int

const (
	letOffNothing leniency = iota
	// letOffListKeys is what every release does for an update.
	letOffListKeys
	// letOffUnchanged is ratcheting.
	letOffUnchanged
)

// check validates a write that has been pruned and defaulted, in the server's order.
func (c *checker) check(ctx context.Context, w write) []violation {
	var correlated *common.CorrelatedObject
	if w.leniency == letOffUnchanged {
		correlated = common.NewCorrelatedObject(w.object, w.old, &model.Structural{Structural: c.structural})
	}
	var found []violation
	for _, err := range slices.Concat(c.checkSchema(w, correlated), c.checkListKeys(w)) {
		found = append(found, schemaViolation(err, w.object))
	}
	for _, err := range objectmeta.Validate(ctx, nil, w.object, c.structural, false) {
		found = append(found, embeddedViolation(err, w.object))
	}
	found = slices.DeleteFunc(found, func(v violation) bool { return w.open.Overlap(v.path) })
	if !slices.ContainsFunc(found, violation.blocksCEL) {
		found = append(found, c.rules().check(ctx, w, correlated)...)
	}
	slices.SortFunc(found, compareViolations)
	return slices.CompactFunc(found, func(a, b violation) bool { return compareViolations(a, b) == 0 })
}

func (c *checker) checkSchema(w write, correlated *common.CorrelatedObject) field.ErrorList {
	if correlated == nil {
		return validation.ValidateCustomResource(nil, w.object, c.validator)
	}
	return validation.ValidateCustomResourceUpdate(nil, w.object, w.old, c.validator, validation.WithRatcheting(correlated))
}

func (c *checker) checkListKeys(w write) field.ErrorList {
	if w.leniency != letOffNothing && len(listtype.ValidateListSetsAndMaps(nil, c.structural, w.old)) > 0 {
		return nil
	}
	return listtype.ValidateListSetsAndMaps(nil, c.structural, w.object)
}
