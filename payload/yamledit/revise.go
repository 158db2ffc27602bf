package yamledit

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/internal/syntax"
)

// A revision walks a document's syntax beside the value that it has and the
// value that it should have, and decides which entries stay, change, go or come.
type revision struct {
	have, want tree.Object
	// removed tells which items left a list, which the two values alone do not.
	removed  *tree.PathSet
	flowOnly bool

	*source
	// intact holds the anchored nodes that stay as they are. An alias of any
	// other node is written out.
	intact map[*yaml.Node]bool
}

// An entry is a pair of a mapping or an item of a sequence.
type entry struct {
	parent     *yaml.Node
	key, value *yaml.Node // no key in a sequence
	start      int        // of the key, the dash, or a flow sequence's item
	removed    bool
}

// apply returns a document's text, revised. The caller checks that it reads as it should.
func (r revision) apply(text string) string {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(syntax.Source(text)), &document); err != nil {
		return text
	}
	unterminated := !strings.HasSuffix(text, "\n")
	r.source, r.intact = newSource(text), map[*yaml.Node]bool{}
	if unterminated {
		r.source = newSource(text + r.newline)
	}
	root := document.Content[0]
	if !r.reviseMapping(root, nil, r.have, r.want) {
		r.splice(r.start(root), r.end(root), r.render(r.want, isFlow(root), r.column(r.start(root))))
	}
	if unterminated {
		return strings.TrimSuffix(r.String(), r.newline)
	}
	return r.String()
}

func (r *revision) revise(e entry, path tree.Path, have, want any) {
	node, same := e.value, tree.Equal(have, want)
	if same && r.keep(node) {
		return
	}
	haveObject, _ := have.(tree.Object)
	haveList, _ := have.([]any)
	revised := false
	switch want := want.(type) {
	case tree.Object:
		revised = node.Kind == yaml.MappingNode && r.reviseMapping(node, path, haveObject, want)
	case []any:
		revised = node.Kind == yaml.SequenceNode && r.reviseSequence(node, path, haveList, want)
	}
	if !revised {
		r.replace(e, want)
	}
	r.intact[node] = same && revised
}

// keep reports whether a node still means what it did if its text stays, and
// if so notes the anchors that stay with it.
func (r *revision) keep(node *yaml.Node) bool {
	anchors := map[*yaml.Node]bool{}
	var holds func(node *yaml.Node) bool
	holds = func(node *yaml.Node) bool {
		if node.Anchor != "" {
			anchors[node] = true
		}
		if node.Kind == yaml.AliasNode {
			return r.intact[node.Alias] || anchors[node.Alias]
		}
		return !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !holds(child) })
	}
	if !holds(node) {
		return false
	}
	maps.Copy(r.intact, anchors)
	return true
}

// reviseMapping reports false, and changes nothing, if no pair would stay.
func (r *revision) reviseMapping(node *yaml.Node, path tree.Path, have, want tree.Object) bool {
	entries := r.entries(node)
	// giver is the entry that each key has its value from: the last that names it.
	giver := map[string]int{}
	for i, e := range entries {
		for _, key := range keysGiven(e.key, e.value) {
			giver[key] = i
			_, wanted := want[key]
			entries[i].removed = entries[i].removed || !wanted
		}
	}
	// A merge, or a pair that a later one overrides, stays as it is or goes.
	revised := map[string]bool{}
	for i, e := range entries {
		switch key := syntax.KeyText(e.key); {
		case e.removed:
		case syntax.IsMergeKey(e.key) || giver[key] != i:
			entries[i].removed = !r.keep(e.value)
		default:
			r.revise(e, path.Child(tree.Key(key)), have[key], want[key])
			revised[key] = true
		}
	}
	added := maps.Clone(want)
	maps.DeleteFunc(added, func(key string, value any) bool {
		i, given := giver[key]
		return revised[key] || given && !entries[i].removed && tree.Equal(have[key], value)
	})
	return r.reshape(entries, added)
}

// keysGiven returns the key of a pair or, for a merge, the keys that it brings in.
func keysGiven(key, value *yaml.Node) []string {
	if !syntax.IsMergeKey(key) {
		return []string{syntax.KeyText(key)}
	}
	var keys []string
	for _, source := range syntax.MergeSources(value) {
		for pair := range slices.Chunk(syntax.Resolved(source).Content, 2) {
			keys = append(keys, keysGiven(pair[0], pair[1])...)
		}
	}
	return keys
}

// reviseSequence reports false, and changes nothing, if no item would stay.
func (r *revision) reviseSequence(node *yaml.Node, path tree.Path, have, want []any) bool {
	entries, kept := r.entries(node), 0
	for i := range min(len(entries), len(have)) {
		itemPath := path.Child(tree.Index(i))
		if entries[i].removed = kept == len(want) || r.removed.Cover(itemPath); !entries[i].removed {
			r.revise(entries[i], itemPath, have[i], want[kept])
			kept++
		}
	}
	return r.reshape(entries, want[kept:])
}

func (r *revision) entries(node *yaml.Node) []entry {
	var entries []entry
	if node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			entries = append(entries, entry{parent: node, key: pair[0], value: pair[1], start: r.start(pair[0])})
		}
		return entries
	}
	dash := r.contentStart(node)
	for _, item := range node.Content {
		e := entry{parent: node, value: item, start: r.start(item)}
		if !isFlow(node) {
			e.start, dash = dash, r.skip(r.end(item), trivia)
		}
		entries = append(entries, e)
	}
	return entries
}
