package payload

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/tree"
)

// numberPrecision is the precision at which Terraform parses numbers. At any
// other, 0.1 would not equal the 0.1 of a configuration.
const numberPrecision = 512

// FromTerraform returns the plain value of v. Lists, sets and tuples become
// lists; maps and objects become objects.
func FromTerraform(v tftypes.Value) (any, error) {
	return fromTerraform(v, 0)
}

func fromTerraform(v tftypes.Value, depth int) (any, error) {
	switch {
	case !v.IsKnown():
		return tree.Unknown{}, nil
	case v.IsNull():
		return nil, nil
	case depth > MaxDepth:
		return nil, ErrTooDeep
	}
	switch v.Type().(type) {
	case tftypes.Object, tftypes.Map:
		return objectFromTerraform(v, depth)
	case tftypes.Tuple, tftypes.List, tftypes.Set:
		return listFromTerraform(v, depth)
	}
	switch {
	case v.Type().Is(tftypes.String):
		return as[string](v)
	case v.Type().Is(tftypes.Bool):
		return as[bool](v)
	}
	return numberFromTerraform(v)
}

func as[T any](v tftypes.Value) (T, error) {
	var plain T
	err := v.As(&plain)
	return plain, err
}

func objectFromTerraform(v tftypes.Value, depth int) (any, error) {
	attributes, err := as[map[string]tftypes.Value](v)
	if err != nil {
		return nil, err
	}
	object := make(tree.Object, len(attributes))
	for name, attribute := range attributes {
		if object[name], err = fromTerraform(attribute, depth+1); err != nil {
			return nil, err
		}
	}
	return object, nil
}

func listFromTerraform(v tftypes.Value, depth int) (any, error) {
	elements, err := as[[]tftypes.Value](v)
	if err != nil {
		return nil, err
	}
	list := make([]any, len(elements))
	for i, element := range elements {
		if list[i], err = fromTerraform(element, depth+1); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func numberFromTerraform(v tftypes.Value) (any, error) {
	number := new(big.Float)
	if err := v.As(number); err != nil {
		return nil, err
	}
	if number.IsInf() {
		return nil, errors.New("a number is infinite, which JSON cannot express; use a finite one")
	}
	if n, accuracy := number.Int64(); accuracy == big.Exact {
		return n, nil
	}
	return tree.Number(json.Number(number.Text('f', -1))), nil
}

// ToTerraform returns v as a Terraform value of type like, as far as v fits
// it. Where it does not, and where like is nil or dynamic, an object becomes an
// object and a list a tuple, which can hold anything.
//
// Keeping a value's type matters even where any type is allowed: Terraform
// finds a sensitive entry of a map by another path than that of an object.
func ToTerraform(v any, like tftypes.Type) tftypes.Value {
	if like == nil {
		like = tftypes.DynamicPseudoType
	}
	switch v := v.(type) {
	case nil:
		return tftypes.NewValue(like, nil)
	case tree.Unknown:
		return tftypes.NewValue(like, tftypes.UnknownValue)
	case string:
		return tftypes.NewValue(tftypes.String, v)
	case bool:
		return tftypes.NewValue(tftypes.Bool, v)
	case tree.Object:
		return objectToTerraform(v, like)
	case []any:
		return listToTerraform(v, like)
	case int64:
		return tftypes.NewValue(tftypes.Number, new(big.Float).SetInt64(v))
	}
	text, _ := tree.NumberText(v)
	number, _, err := big.ParseFloat(text, 10, numberPrecision, big.ToNearestEven)
	if err != nil {
		panic(fmt.Sprintf("a %T is not a plain value", v))
	}
	return tftypes.NewValue(tftypes.Number, number)
}

func objectToTerraform(object tree.Object, like tftypes.Type) tftypes.Value {
	likeObject, _ := like.(tftypes.Object)
	likeMap, fitsMap := like.(tftypes.Map)
	values := make(map[string]tftypes.Value, len(object))
	types := make(map[string]tftypes.Type, len(object))
	for name, child := range object {
		childLike := likeObject.AttributeTypes[name]
		if childLike == nil {
			childLike = likeMap.ElementType
		}
		values[name] = ToTerraform(child, childLike)
		types[name] = values[name].Type()
		fitsMap = fitsMap && types[name].Equal(likeMap.ElementType)
	}
	if fitsMap {
		return tftypes.NewValue(like, values)
	}
	return tftypes.NewValue(tftypes.Object{AttributeTypes: types}, values)
}

func listToTerraform(list []any, like tftypes.Type) tftypes.Value {
	likeTuple, _ := like.(tftypes.Tuple)
	elementLike := elementType(like)
	fits := elementLike != nil
	values := make([]tftypes.Value, len(list))
	types := make([]tftypes.Type, len(list))
	for i, child := range list {
		childLike := elementLike
		if i < len(likeTuple.ElementTypes) {
			childLike = likeTuple.ElementTypes[i]
		}
		values[i] = ToTerraform(child, childLike)
		types[i] = values[i].Type()
		fits = fits && types[i].Equal(elementLike)
	}
	if fits {
		return tftypes.NewValue(like, values)
	}
	return tftypes.NewValue(tftypes.Tuple{ElementTypes: types}, values)
}

func elementType(collection tftypes.Type) tftypes.Type {
	switch collection := collection.(type) {
	case tftypes.List:
		return collection.ElementType
	case tftypes.Set:
		return collection.ElementType
	}
	return nil
}
