package chart

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/strvals"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// parsers are those of --set, --set-string and --set-literal, by the type that an item of set names.
var parsers = map[string]func(string, map[string]any) error{
	"": strvals.ParseInto, "auto": strvals.ParseInto, "string": strvals.ParseIntoString, "literal": strvals.ParseLiteralInto,
}

// laySet lays the items of the argument set over values, in their order.
func laySet(set any, values tree.Object) error {
	items, isList := set.([]any)
	if !isList && set != nil {
		return &report.Fault{Path: tree.At("chart", "set"), Message: "it is " + tree.Describe(set) + ". Give a list of { name, value, type }"}
	}
	for i, item := range items {
		if err := layItem(item, values); err != nil {
			return &report.Fault{Path: tree.At("chart", "set").Child(tree.Index(i)), Message: err.Error()}
		}
	}
	return nil
}

func layItem(item any, values tree.Object) error {
	if item == nil {
		return nil
	}
	fields, _ := item.(tree.Object)
	name := tree.Text(fields, "name")
	if name == "" {
		return errors.New("it has no name. Give { name, value }, and type if you need it")
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if key != "name" && key != "value" && key != "type" {
			return fmt.Errorf("it has %q, which is none of name, value and type", key)
		}
	}
	kind, _ := tree.ScalarText(fields["type"])
	parse, isKnown := parsers[kind]
	if !isKnown {
		return fmt.Errorf("its type is %q, which is none of auto, string and literal", kind)
	}
	text, err := spelled(fields["value"])
	if err != nil {
		return err
	}
	// The parser's errors quote the value, which may be a secret.
	if parse(name+"="+text, values) != nil {
		return fmt.Errorf(`Helm cannot set %s to its value. Write a comma in a value as "\\,", or set type = "literal". `+ //nolint:staticcheck // Helm is a name.
			`Write a dot in a key as "\\.", and check that values has a map or a list where the name goes through one`, name)
	}
	return nil
}

// spelled writes a value as it follows the equals sign. As in helm_release, a null is an empty text, and is left
// out of a list.
func spelled(value any) (string, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var texts []string
	for _, item := range items {
		if text, isScalar := tree.ScalarText(item); isScalar {
			texts = append(texts, text)
		} else if item != nil {
			return "", fmt.Errorf("its value holds %s. Give a text, a number, a boolean or a list of these, and put all else into values", tree.Describe(item))
		}
	}
	if isList {
		return "{" + strings.Join(texts, ",") + "}", nil
	}
	return strings.Join(texts, ""), nil
}
