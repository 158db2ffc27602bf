package counterpart

import (
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	core "k8s.io/api/core/v1"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
	"terraform-provider-kubernetes/internal/tree"
)

// A place is a block of a typed resource, with the type that it stands for.
type place struct {
	name   string
	body   *source.Body
	goType reflect.Type
	// path leads to it in the object, with [*] for the items of lists.
	path  tree.Path
	outer *place

	kind                           string
	isNamespaced, isDefaultAccount bool
}

func (p place) inner(f field, block *source.Entry) place {
	inner := p
	inner.name, inner.body, inner.goType, inner.path, inner.outer = block.Name, block.Body, f.element(), p.path.Child(tree.Key(f.key)), &p
	if f.isList() {
		inner.path = inner.path.Child(tree.Every{})
	}
	return inner
}

func (p place) isTopMetadata() bool { return p.goType == metadataType && len(p.path) == 1 }

// object returns a block as an object, behind some leading members.
func (d *draft) object(p place, leading ...hcltext.Item) string {
	members, merged := d.members(p)
	object := hcltext.Object(append(leading, members...)...)
	if merged == nil {
		return object
	}
	return hcltext.Spread("merge", append([]hcltext.Item{{Text: object}}, merged...)...)
}

// members returns a member for each argument, and one for all blocks of a type, at the place of the first.
// A dynamic wrapper has to be merged in.
func (d *draft) members(p place) (members, merged []hcltext.Item) {
	for _, entries := range byName(p.body) {
		first := entries[0]
		f, hasField := fieldOf(p.goType, first.Name)
		switch arg := (argument{p.goType, first.Name}); {
		case slices.Contains(neverSent, arg):
			members = append(members, dropped(first, "hashicorp/kubernetes never sent it"))
		case slices.Contains(wrappers, arg):
			inner, merge := d.unwrap(p, d.blocksOf(entries))
			members, merged = append(members, inner...), append(merged, merge...)
		case first.Name == "generate_name" && p.isTopMetadata():
			d.requireUnset(first, "a manifest needs a name")
		case !hasField || !f.isBlock() && first.Value == nil:
			d.fail(first.Range, "%s is no field of the kind %s", first.Name, p.kind)
		case f.isBlock():
			members = append(members, d.nested(p, f, d.blocksOf(entries))...)
		default:
			members = append(members, d.scalar(p, f, first))
		}
	}
	return append(append(members, absentFallbacks(p)...), p.body.End), merged
}

// byName groups the entries of a body, in the order of each name's first.
func byName(body *source.Body) (groups [][]*source.Entry) {
	index := map[string]int{}
	for _, entry := range body.Entries {
		if _, isSeen := index[entry.Name]; !isSeen {
			index[entry.Name], groups = len(groups), append(groups, nil)
		}
		groups[index[entry.Name]] = append(groups[index[entry.Name]], entry)
	}
	return groups
}

func (d *draft) blocksOf(entries []*source.Entry) (all []*source.Entry) {
	for _, entry := range entries {
		blocks, ok := entry.Blocks()
		if all = append(all, blocks...); !ok {
			d.fail(entry.Range, "%s is not spelled out, so its keys cannot be renamed", entry.Name)
		}
	}
	return all
}

func (d *draft) unwrap(p place, blocks []*source.Entry) (members, merged []hcltext.Item) {
	within := func(block *source.Entry) place {
		p.body = block.Body
		return p
	}
	if len(blocks) == 1 && blocks[0].ForEach == nil {
		members, merged = d.members(within(blocks[0]))
		return append([]hcltext.Item{blocks[0].With("")}, members...), merged
	}
	return nil, []hcltext.Item{{Text: single(blocks, func(block *source.Entry) string { return d.object(within(block)) })}}
}

// nested returns the member for the blocks of one type.
func (d *draft) nested(p place, f field, blocks []*source.Entry) []hcltext.Item {
	if len(blocks) == 0 {
		return nil
	}
	object := func(block *source.Entry) string { return d.object(p.inner(f, block)) }
	var ignored []hcltext.Item
	if !f.isList() && !slices.ContainsFunc(blocks, func(block *source.Entry) bool { return block.ForEach != nil }) {
		for _, block := range blocks[1:] {
			ignored = append(ignored, dropped(block, "hashicorp/kubernetes sent only the first such block"))
		}
		blocks = blocks[:1]
	}
	// The comments of a sole block speak of the whole member.
	var member hcltext.Item
	if len(blocks) == 1 {
		member, blocks = blocks[0].With(""), []*source.Entry{blocks[0].Bare()}
	}
	var list sequence
	switch {
	case !f.isList():
		member.Text = f.key + " = " + single(blocks, object)
		return append([]hcltext.Item{member}, ignored...)
	case f.element() == reflect.TypeFor[core.VolumeProjection]():
		d.projections(&list, p, f, blocks)
	default:
		for _, block := range blocks {
			list.addBlock(block, func() string { return object(block) })
		}
	}
	member.Text = f.key + " = " + list.text()
	return []hcltext.Item{member}
}

// single returns the object that some blocks stand for, or null if they are all dynamic and empty.
func single(blocks []*source.Entry, object func(*source.Entry) string) string {
	if len(blocks) == 1 && blocks[0].ForEach == nil {
		return object(blocks[0])
	}
	if len(blocks) == 1 {
		_, isRead := blocks[0].Loop()
		if condition, isOn, isSwitch := switchOf(blocks[0].ForEach); isSwitch && !isRead {
			if isOn {
				return hcltext.If(condition, object(blocks[0]), "null")
			}
			return hcltext.If(condition, "null", object(blocks[0]))
		}
	}
	var list sequence
	for _, block := range blocks {
		list.addBlock(block, func() string { return object(block) })
	}
	return hcltext.Call("one", list.text())
}

// switchOf takes a for_each such as "var.on ? [1] : []" apart. isOn tells whether it has its item when the condition holds.
func switchOf(forEach *source.Expr) (condition string, isOn, isSwitch bool) {
	choice, isChoice := forEach.Node.(*hclsyntax.ConditionalExpr)
	if !isChoice {
		return "", false, false
	}
	then, isList := forEach.Part(choice.TrueResult).Items()
	otherwise, isListToo := forEach.Part(choice.FalseResult).Items()
	return forEach.Part(choice.Condition).Text(), len(then) == 1, isList && isListToo && len(then)+len(otherwise) == 1
}

// projections adds a projected volume's sources. The old block may hold many, which it sends one by one in this order.
func (d *draft) projections(list *sequence, p place, f field, blocks []*source.Entry) {
	order := []string{"secret", "config_map", "downward_api", "service_account_token"}
	split := func(into *sequence, block *source.Entry) {
		sources := p.inner(f, block)
		for _, other := range block.Body.Without(order...).Entries {
			d.fail(other.Range, "%s is no source of a projected volume", other.Name)
		}
		for _, name := range order {
			kind, _ := fieldOf(sources.goType, name)
			for _, one := range d.blocksOf(block.Body.All(name)) {
				into.addBlock(one, func() string { return hcltext.Object(hcltext.Set(kind.key, d.object(sources.inner(kind, one)))) })
			}
		}
	}
	for _, block := range blocks {
		if block.ForEach == nil {
			split(list, block)
			continue
		}
		var each sequence
		head, _ := block.Loop()
		split(&each, block)
		list.addList(block.With("flatten([" + head + " : " + each.text() + "])"))
	}
}
