package stream

import (
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v3"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/internal/syntax"
)

const (
	// maxAliased bounds what aliases may add to a stream, in bytes. The parser's
	// own guard counts neither the length of strings nor across documents.
	maxAliased = 16 << 20
	// nodeWeight is what a value counts besides its text: about its size in memory.
	nodeWeight = 32
)

// ErrAliases refuses a stream that its aliases would blow up.
var ErrAliases = fmt.Errorf("YAML aliases multiply the text too much (at most a hundredfold, and by %d MiB); write the values out, or nest fewer aliases",
	maxAliased>>20)

var notFinite = regexp.MustCompile(`(?i)^[-+]?\.(inf|nan)$`)

// A syntaxCheck finds, with its line, what is valid YAML but cannot become an object.
type syntaxCheck struct {
	section
	// allowance is what aliases may yet add to the stream.
	allowance *int
	// weights holds the expanded size of each anchored node that has ended.
	weights map[*yaml.Node]int
}

func (c syntaxCheck) document(document *yaml.Node) *TextError {
	root := document.Content[0]
	if _, fault := c.weigh(root, 0); fault != nil {
		return fault
	}
	return c.oneObject(root)
}

// weigh checks a node and returns its size with all aliases expanded.
func (c syntaxCheck) weigh(node *yaml.Node, depth int) (int, *TextError) {
	switch {
	case depth > tree.MaxDepth:
		return 0, &TextError{Line: c.lineOf(node), Err: tree.ErrTooDeep}
	case node.Kind == yaml.AliasNode:
		return c.weighAlias(node)
	case node.Tag == "!!float" && notFinite.MatchString(node.Value):
		return 0, faultAt(c.lineOf(node), "JSON has no infinity or NaN; put the value in quotes")
	}
	weight := nodeWeight + len(node.Value)
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			if fault := c.key(child); fault != nil {
				return 0, fault
			}
		}
		childWeight, fault := c.weigh(child, depth+1)
		if fault != nil {
			return 0, fault
		}
		weight += childWeight
	}
	if node.Anchor != "" {
		c.weights[node] = weight
	}
	return weight, nil
}

func (c syntaxCheck) weighAlias(alias *yaml.Node) (int, *TextError) {
	weight, ended := c.weights[alias.Alias]
	if !ended {
		return 0, faultAt(c.lineOf(alias), "an alias stands inside the value that it names; write the value out")
	}
	if *c.allowance -= weight; *c.allowance < 0 {
		return 0, &TextError{Line: c.lineOf(alias), Err: ErrAliases}
	}
	return weight, nil
}

func (c syntaxCheck) key(key *yaml.Node) *TextError {
	switch target := syntax.Resolved(key); {
	case target.Kind != yaml.ScalarNode:
		return faultAt(c.lineOf(key), "a key is a list or an object; if this is a {{ template }}, render it first or put it in quotes")
	case target.Tag == "!!null":
		return faultAt(c.lineOf(key), "a key is null; put it in quotes")
	}
	return nil
}

// oneObject catches files that were joined without a separator. The last of
// two equal keys wins, so the first object would vanish.
func (c syntaxCheck) oneObject(root *yaml.Node) *TextError {
	if root.Kind != yaml.MappingNode {
		return nil
	}
	seen, firstRepeat := map[string]int{}, 0
	for i := 0; i < len(root.Content); i += 2 {
		key := root.Content[i]
		if seen[key.Value]++; seen[key.Value] > 1 && firstRepeat == 0 {
			firstRepeat = c.lineOf(key)
		}
	}
	if seen["kind"] > 1 && seen["metadata"] > 1 {
		return faultAt(firstRepeat, `a second object starts in the same document; put a line with "---" before it`)
	}
	return nil
}
