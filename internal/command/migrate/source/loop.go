package source

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// symbols are the values of each, and of the iterators of dynamic blocks. One that they lack is unknown.
type symbols map[string]cty.Value

func (s symbols) with(name string, key, value cty.Value) symbols {
	bound := symbols{}
	maps.Copy(bound, s)
	bound[name] = cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})
	return bound
}

func isCollection(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.CanIterateElements() }

// instances returns the symbols of each instance of a block.
func (s *scope) instances(block *Block) (all []symbols) {
	forEach := block.Body.Value("for_each")
	if forEach == nil {
		return []symbols{nil}
	}
	items := s.evaluate(forEach.Node, nil)
	if !isCollection(items) {
		return []symbols{nil}
	}
	for key, value := range items.Elements() {
		all = append(all, symbols{}.with("each", key, value))
	}
	return all
}

// iterations returns the symbols of each block that a dynamic one makes. One more, of which only the type is
// known, stands for those that other variables would give.
func (s *scope) iterations(loop *Entry, outer []symbols) (all []symbols) {
	for _, bound := range outer {
		items, other := s.evaluate(loop.ForEach.Node, bound), cty.DynamicVal
		if items.Type().IsCollectionType() {
			other = cty.UnknownVal(items.Type().ElementType())
		}
		if all = append(all, bound.with(loop.iterator, cty.DynamicVal, other)); isCollection(items) {
			for key, value := range items.Elements() {
				all = append(all, bound.with(loop.iterator, key, value))
			}
		}
	}
	return all
}

// loops returns the dynamic blocks around the expression, the outermost first, if it reads an iterator.
func (e *Expr) loops() (loops []*Entry) {
	start, isRead := e.Node.Range().Start.Byte, false
	for body := e.Block.Body; ; {
		at := slices.IndexFunc(body.Entries, func(entry *Entry) bool { return entry.Body != nil && entry.Range.ContainsOffset(start) })
		if at < 0 {
			break
		}
		entry := body.Entries[at]
		if body = entry.Body; entry.ForEach != nil && !entry.ForEach.Node.Range().ContainsOffset(start) {
			loops = append(loops, entry)
			isRead = isRead || slices.ContainsFunc(e.Node.Variables(), func(use hcl.Traversal) bool { return use.RootName() == entry.iterator })
		}
	}
	if !isRead {
		return nil
	}
	return loops
}

// CheckIterators returns a problem if a dynamic block reads an iterator that is not there. Terraform overlooks that
// while the block's collection is empty, but not in the for expression that would take its place.
func (b *Block) CheckIterators() (problem error) {
	b.Body.Walk(func(path []*Entry) {
		expr, outer := path[len(path)-1].expr(), path[:len(path)-1]
		if expr == nil || !slices.ContainsFunc(outer, func(entry *Entry) bool { return entry.ForEach != nil }) {
			return
		}
		for _, use := range expr.Node.Variables() {
			if problem == nil && b.isStrayIterator(use, outer) {
				problem = Problemf(use.SourceRange(), "a dynamic block reads %s.%s, which does not exist there. Correct that", use.RootName(), nameAt(use, 1))
			}
		}
	})
	return problem
}

func (b *Block) isStrayIterator(use hcl.Traversal, outer []*Entry) bool {
	root, name := use.RootName(), nameAt(use, 1)
	switch {
	case name != "key" && name != "value", slices.Contains([]string{"local", "module", "self", "var"}, root):
		return false
	case slices.ContainsFunc(outer, func(entry *Entry) bool { return entry.iterator == root }):
		return false
	case root == "each":
		return b.Body.Get("for_each") == nil
	}
	return !slices.ContainsFunc(b.File.Module.Blocks, func(other *Block) bool { return other.Address() == root+"."+name })
}
