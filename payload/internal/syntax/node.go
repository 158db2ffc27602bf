// Package syntax holds what reading, writing and editing YAML share: what a
// node of the parser means to kubectl, and which nodes write a value safely.
package syntax

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	kyaml "sigs.k8s.io/yaml"
)

// ByteOrderMark may start a text, and is no part of it.
const ByteOrderMark = "\uFEFF"

// LineBreak matches all that YAML takes for the end of a line.
var LineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)

// Source returns a document as kubectl hands it to its parser: every line,
// the last one too, ends in a line feed.
func Source(text string) string {
	return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n") + "\n"
}

// Value returns what kubectl reads from a document.
func Value(source string) (any, error) {
	asJSON, err := kyaml.YAMLToJSON([]byte(source))
	if err != nil {
		return nil, err
	}
	var value any
	err = utiljson.Unmarshal(asJSON, &value)
	return value, err
}

// Resolved returns the node that an alias stands for, and any other as it is.
func Resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// IsMergeKey reports whether a key is the "<<" that brings in the pairs of other mappings.
func IsMergeKey(key *yaml.Node) bool {
	return key.Kind == yaml.ScalarNode && key.Tag == "!!merge"
}

// MergeSources returns what the value of a merge key names: one mapping or several.
func MergeSources(value *yaml.Node) []*yaml.Node {
	if value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*yaml.Node{value}
}

// KeyText returns the JSON key that kubectl makes of a YAML key: "true" of on, "16" of 0x10.
func KeyText(key *yaml.Node) string {
	key = Resolved(key)
	if key.Style != 0 || isString(key) {
		return key.Value
	}
	value, _ := Value(key.Value + ": 0")
	object, _ := value.(map[string]any)
	for text := range object {
		return text
	}
	return key.Value
}
