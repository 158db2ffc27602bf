package syntax

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ValueOf returns what kubectl reads from a document that has been parsed into root.
//
// Most documents hold only what all versions of YAML agree on. Their values are
// taken from the nodes, which saves the second parse by kubectl's library.
func ValueOf(root *yaml.Node, text string) (any, error) {
	// The nodes do not show every tag, but each starts with this character.
	if !strings.Contains(text, "!") {
		if value, ok := undisputed(root); ok {
			return value, nil
		}
	}
	return Value(Source(text))
}

func undisputed(node *yaml.Node) (value any, ok bool) {
	switch node.Kind {
	case yaml.MappingNode:
		return undisputedMapping(node.Content)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			if items[i], ok = undisputed(item); !ok {
				return nil, false
			}
		}
		return items, true
	case yaml.ScalarNode:
		return undisputedScalar(node)
	default:
		return nil, false
	}
}

func undisputedMapping(pairs []*yaml.Node) (value any, ok bool) {
	object := make(map[string]any, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		if !isString(pairs[i]) {
			return nil, false
		}
		if object[pairs[i].Value], ok = undisputed(pairs[i+1]); !ok {
			return nil, false
		}
	}
	return object, true
}

func undisputedScalar(node *yaml.Node) (any, bool) {
	switch node.Tag {
	case "!!null":
		return nil, true
	case "!!bool":
		return strings.EqualFold(node.Value, "true"), true
	case "!!int":
		n, err := strconv.ParseInt(node.Value, 10, 64)
		return n, err == nil && strconv.FormatInt(n, 10) == node.Value
	}
	return node.Value, isString(node)
}

// isString reports whether a node is a string to YAML 1.1 as well.
func isString(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Tag == "!!str" && (node.Style != 0 || len(node.Value) > len("yes") || !oldBool.MatchString(node.Value))
}
