package stream

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-kubernetes/payload/internal/syntax"
)

// parseYAML checks the syntax before it asks for the value, since kubectl's
// library knows no positions and expands aliases blindly.
func (s section) parseYAML(allowance *int) ([]parsed, *TextError) {
	root, fault := s.root()
	if root == nil {
		return nil, fault
	}
	check := syntaxCheck{section: s, allowance: allowance, weights: map[*yaml.Node]int{}}
	if fault := check.document(root); fault != nil {
		return nil, fault
	}
	line := s.lineOf(root)
	value, err := syntax.ValueOf(root.Content[0], s.text)
	if err != nil {
		return nil, s.yamlFault(err, line)
	}
	outline := func() *Outline { return s.outlineYAML(root) }
	return []parsed{{value: value, line: line, respelled: syntax.Respelled(root.Content[0], value), outline: outline}}, nil
}

// root returns the section's document node, or nil if it has none.
func (s section) root() (*yaml.Node, *TextError) {
	decoder := yaml.NewDecoder(strings.NewReader(syntax.Source(s.text)))
	var document yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err != nil {
		return nil, s.syntaxFault(err)
	}
	switch err := decoder.Decode(new(yaml.Node)); {
	case err == nil:
		return nil, faultAt(s.line, "a separator follows a line break that kubectl does not know; save the file with LF or CRLF line ends")
	case !errors.Is(err, io.EOF):
		return nil, s.yamlFault(err, s.line)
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
