package payload

import (
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/tree"
)

// attributeType returns nil where t has no such attribute.
func attributeType(t tftypes.Type, name string) tftypes.Type {
	switch t := t.(type) {
	case tftypes.Object:
		return t.AttributeTypes[name]
	case tftypes.Map:
		return t.ElementType
	}
	return nil
}

// itemType returns nil where t has no such item.
func itemType(t tftypes.Type, index int) tftypes.Type {
	switch t := t.(type) {
	case tftypes.List:
		return t.ElementType
	case tftypes.Set:
		return t.ElementType
	case tftypes.Tuple:
		if index < len(t.ElementTypes) {
			return t.ElementTypes[index]
		}
	}
	return nil
}

// conform converts what is inside a list, set or map to its type where nothing
// is lost, as Terraform would. One odd element would otherwise cost the whole
// collection its type, and Terraform crashes when ignore_changes meets that.
func conform(v any, like tftypes.Type, inCollection bool) any {
	switch like.(type) {
	case tftypes.List, tftypes.Set, tftypes.Map:
		inCollection = true
	}
	switch v := v.(type) {
	case tree.Object:
		object := make(tree.Object, len(v))
		if fixed, isObject := like.(tftypes.Object); isObject && inCollection {
			for name := range fixed.AttributeTypes {
				object[name] = nil
			}
		}
		for name, child := range v {
			object[name] = conform(child, attributeType(like, name), inCollection)
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, child := range v {
			list[i] = conform(child, itemType(like, i), inCollection)
		}
		return list
	}
	if text, isScalar := tree.ScalarText(v); isScalar && inCollection && like != nil && like.Is(tftypes.String) {
		return text
	}
	return v
}

// typeOf returns the type of v, which is like wherever v fits that. Like may be nil.
func typeOf(v any, like tftypes.Type) tftypes.Type {
	switch v := v.(type) {
	case nil, tree.Unknown:
		if like == nil {
			return tftypes.DynamicPseudoType
		}
		return like
	case string:
		return tftypes.String
	case bool:
		return tftypes.Bool
	case tree.Object:
		return objectType(v, like)
	case []any:
		return listType(v, like)
	}
	return tftypes.Number
}

func objectType(object tree.Object, like tftypes.Type) tftypes.Type {
	likeMap, fits := like.(tftypes.Map)
	types := make(map[string]tftypes.Type, len(object))
	for name, child := range object {
		types[name] = typeOf(child, attributeType(like, name))
		fits = fits && types[name].Equal(likeMap.ElementType)
	}
	if fits {
		return like
	}
	return tftypes.Object{AttributeTypes: types}
}

func listType(list []any, like tftypes.Type) tftypes.Type {
	_, isTuple := like.(tftypes.Tuple)
	fits := !isTuple && itemType(like, 0) != nil
	types := make([]tftypes.Type, len(list))
	for i, child := range list {
		types[i] = typeOf(child, itemType(like, i))
		fits = fits && types[i].Equal(itemType(like, i))
	}
	if fits {
		return like
	}
	return tftypes.Tuple{ElementTypes: types}
}

// typeText writes a type in Terraform's JSON notation.
func typeText(t tftypes.Type) []byte {
	text, err := json.Marshal(notationOf(t))
	must(err)
	return text
}

var primitives = map[string]tftypes.Type{
	"string": tftypes.String, "number": tftypes.Number, "bool": tftypes.Bool, "dynamic": tftypes.DynamicPseudoType,
}

func notationOf(t tftypes.Type) any {
	switch t := t.(type) {
	case tftypes.List:
		return []any{"list", notationOf(t.ElementType)}
	case tftypes.Set:
		return []any{"set", notationOf(t.ElementType)}
	case tftypes.Map:
		return []any{"map", notationOf(t.ElementType)}
	case tftypes.Tuple:
		items := make([]any, len(t.ElementTypes))
		for i, item := range t.ElementTypes {
			items[i] = notationOf(item)
		}
		return []any{"tuple", items}
	case tftypes.Object:
		attributes := make(tree.Object, len(t.AttributeTypes))
		for name, attribute := range t.AttributeTypes {
			attributes[name] = notationOf(attribute)
		}
		return []any{"object", attributes}
	}
	for name, primitive := range primitives {
		if t.Is(primitive) {
			return name
		}
	}
	return nil
}

func parseType(text string) (tftypes.Type, error) {
	if t := parsedTypes.get(text); t != nil {
		return t, nil
	}
	var notation any
	if err := json.Unmarshal([]byte(text), &notation); err != nil {
		return nil, fmt.Errorf("a type from Terraform cannot be read: %w", err)
	}
	t := typeFrom(notation)
	parsedTypes.put(text, t)
	return t, nil
}

// typeFrom returns nil for what is no type, which then matches no value.
func typeFrom(notation any) tftypes.Type {
	if name, isPrimitive := notation.(string); isPrimitive {
		return primitives[name]
	}
	pair, _ := notation.([]any)
	if len(pair) < 2 {
		return nil
	}
	switch inner := pair[1]; pair[0] {
	case "list":
		return tftypes.List{ElementType: typeFrom(inner)}
	case "set":
		return tftypes.Set{ElementType: typeFrom(inner)}
	case "map":
		return tftypes.Map{ElementType: typeFrom(inner)}
	case "tuple":
		items, _ := inner.([]any)
		types := make([]tftypes.Type, len(items))
		for i, item := range items {
			types[i] = typeFrom(item)
		}
		return tftypes.Tuple{ElementTypes: types}
	case "object":
		attributes, _ := inner.(tree.Object)
		types := make(map[string]tftypes.Type, len(attributes))
		for name, attribute := range attributes {
			types[name] = typeFrom(attribute)
		}
		return tftypes.Object{AttributeTypes: types}
	}
	return nil
}
