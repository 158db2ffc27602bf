package stream

import (
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/internal/syntax"
)

// An Outline is what a text says about a value besides the value: where it
// stands, the order of its keys and the comments around it. A comment is a line
// that starts with #.
type Outline struct {
	Line                 int
	Above, Beside, Below []string

	keys     []string
	children map[tree.Step]*Outline
}

// Child returns the outline of an entry or item, an empty one if the text has none.
func (o *Outline) Child(step tree.Step) *Outline {
	if child := o.children[step]; child != nil {
		return child
	}
	return &Outline{}
}

// Keys returns the keys of object in the text's order, after any that the text lacks.
func (o *Outline) Keys(object tree.Object) []string {
	keys := slices.DeleteFunc(tree.Keys(object), func(key string) bool { return o.children[tree.Key(key)] != nil })
	for _, key := range o.keys {
		if _, present := object[key]; present {
			keys = append(keys, key)
		}
	}
	return keys
}

// PlaceAfter gives a key that the text lacks its place, behind one that it has.
func (o *Outline) PlaceAfter(key, predecessor string) {
	if at := slices.Index(o.keys, predecessor); at >= 0 && o.children[tree.Key(key)] == nil {
		o.keys = slices.Insert(o.keys, at+1, key)
		o.children[tree.Key(key)] = &Outline{}
	}
}

// put adds a child. A key that is given twice keeps its first place.
func (o *Outline) put(step tree.Step, child *Outline) {
	if o.children == nil {
		o.children = map[tree.Step]*Outline{}
	}
	if key, isKey := step.(tree.Key); isKey && o.children[step] == nil {
		o.keys = append(o.keys, string(key))
	}
	o.children[step] = child
}

// outlineJSON outlines the value at the start of s, which has been decoded once already.
func (s section) outlineJSON() *Outline {
	decoder := json.NewDecoder(strings.NewReader(s.text))
	return outlineTokens(decoder, &lineCounter{text: s.text, line: s.line})
}

func outlineTokens(decoder *json.Decoder, lines *lineCounter) *Outline {
	outline := &Outline{Line: lines.lineOfToken(decoder.InputOffset())}
	next := func() json.Token {
		token, _ := decoder.Token() // The text is known to be valid.
		return token
	}
	opening, nested := next().(json.Delim)
	if !nested {
		return outline
	}
	for i := 0; decoder.More(); i++ {
		var step tree.Step = tree.Index(i)
		if opening == '{' {
			key, _ := next().(string)
			step = tree.Key(key)
		}
		outline.put(step, outlineTokens(decoder, lines))
	}
	next()
	return outline
}

func (s section) outlineYAML(document *yaml.Node) *Outline {
	root := document.Content[0]
	outline := s.outlineNode(root, true)
	outline.Above = slices.Concat(commentLines(document.HeadComment), outline.Above)
	outline.Below = slices.Concat(outline.Below, commentLines(document.FootComment))
	// What stands above the first key is about the object, not about its apiVersion.
	if len(outline.keys) > 0 {
		first := outline.Child(tree.Key(outline.keys[0]))
		outline.Above, first.Above = slices.Concat(outline.Above, first.Above), nil
	}
	return outline
}

// outlineNode leaves out the comments of what an alias repeats.
func (s section) outlineNode(node *yaml.Node, commented bool) *Outline {
	outline := &Outline{Line: s.lineOf(node)}
	if commented {
		outline.addComments(node)
	}
	commented = commented && node.Kind != yaml.AliasNode
	if node = syntax.Resolved(node); node.Kind == yaml.MappingNode {
		s.outlinePairs(outline, node, commented)
		return outline
	}
	for i, item := range node.Content {
		outline.put(tree.Index(i), s.outlineNode(item, commented))
	}
	return outline
}

func (s section) outlinePairs(outline *Outline, mapping *yaml.Node, commented bool) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := pair[0], pair[1]
		if syntax.IsMergeKey(key) {
			s.outlineMerge(outline, key, value, commented)
			continue
		}
		child := s.outlineNode(value, commented)
		if commented {
			child.addComments(key)
		}
		outline.put(tree.Key(syntax.KeyText(key)), child)
	}
}

// outlineMerge gives the comments of a merge key to the first key that it brings in.
func (s section) outlineMerge(outline *Outline, key, value *yaml.Node, commented bool) {
	known := len(outline.keys)
	for _, source := range syntax.MergeSources(value) {
		s.outlinePairs(outline, syntax.Resolved(source), commented && source.Kind != yaml.AliasNode)
	}
	if commented && len(outline.keys) > known {
		first := outline.Child(tree.Key(outline.keys[known]))
		first.addComments(value)
		first.addComments(key)
	}
}

// addComments puts the comments of node around those that o has.
func (o *Outline) addComments(node *yaml.Node) {
	o.Above = slices.Concat(commentLines(node.HeadComment), o.Above)
	o.Beside = slices.Concat(commentLines(node.LineComment), o.Beside)
	o.Below = slices.Concat(o.Below, commentLines(node.FootComment))
}

func commentLines(text string) []string {
	if text == "" {
		return nil
	}
	var comments []string
	for _, line := range syntax.LineBreak.Split(text, -1) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") {
			comments = append(comments, line)
		}
	}
	return comments
}
