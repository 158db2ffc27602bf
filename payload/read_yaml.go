package payload

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	kyaml "sigs.k8s.io/yaml"
)

// parseYAML reads a section twice. Values come from kubectl's library, which
// knows no positions and expands aliases blindly, so the syntax is checked first.
func (r *streamReader) parseYAML(s section) ([]parsed, *TextError) {
	root, fault := s.syntax()
	if root == nil {
		return nil, fault
	}
	check := syntaxCheck{section: s, aliased: &r.aliased, weights: map[*yaml.Node]int{}}
	if fault := check.document(root); fault != nil {
		return nil, fault
	}
	line := s.lineOf(root)
	value, err := yamlValue(s.source())
	if err != nil {
		return nil, s.yamlFault(err, line)
	}
	return []parsed{{value: value, line: line, outline: func() *Outline { return s.outlineYAML(root) }}}, nil
}

func yamlValue(source string) (any, error) {
	asJSON, err := kyaml.YAMLToJSON([]byte(source))
	if err != nil {
		return nil, err
	}
	var value any
	err = utiljson.Unmarshal(asJSON, &value)
	return value, err
}

// source returns the section as kubectl hands it to its parser: every line,
// the last one too, ends in a line feed.
func (s section) source() string {
	return strings.TrimSuffix(strings.ReplaceAll(s.text, "\r\n", "\n"), "\n") + "\n"
}

// syntax returns the section's document node, or nil if it has none.
func (s section) syntax() (*yaml.Node, *TextError) {
	decoder := yaml.NewDecoder(strings.NewReader(s.source()))
	var document yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err != nil || !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return nil, s.syntaxFault(err)
	}
	return &document, nil
}

// lineOf returns the stream's line on which a node's content starts.
func (s section) lineOf(node *yaml.Node) int {
	if node.Kind == yaml.DocumentNode {
		node = node.Content[0]
	}
	return s.line + node.Line - 1
}

// resolved returns the node that an alias stands for, and any other as it is.
func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isMergeKey(key *yaml.Node) bool {
	return key.Kind == yaml.ScalarNode && key.Tag == "!!merge"
}

// mergeSources returns what the value of a merge key names: one mapping or several.
func mergeSources(value *yaml.Node) []*yaml.Node {
	if value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*yaml.Node{value}
}

// keyText returns the JSON key that kubectl makes of a YAML key: "true" of on, "16" of 0x10.
func keyText(key *yaml.Node) string {
	key = resolved(key)
	if key.Style != 0 || key.Tag == "!!str" && !oldBool.MatchString(key.Value) {
		return key.Value
	}
	value, _ := yamlValue(key.Value + ": 0")
	object, _ := value.(map[string]any)
	for text := range object {
		return text
	}
	return key.Value
}
