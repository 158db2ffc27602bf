package counterpart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
	"terraform-provider-kubernetes/internal/tree"
)

// A draft is a counterpart while it is written. It notes its first problem and goes on, so that writing needs no checks.
type draft struct {
	*Counterpart
	Placement

	// head has count and the like, items what the counterpart writes, and tail the rest of Terraform's own.
	head, items, tail []hcltext.Item
	// ignored are the items of ignore_changes, and computed those of computed_fields.
	ignored  []hcltext.Item
	computed tree.Paths
	// unset are the arguments that have no counterpart, and that no variable has set so far.
	unset   []*source.Entry
	problem *source.Problem
}

var (
	leadingArguments  = []string{"count", "for_each", "provider"}
	trailingArguments = []string{"connection", "depends_on", "lifecycle", "provisioner"}
)

func (c *Counterpart) draft(p Placement) (*draft, error) {
	d, body := &draft{Counterpart: c, Placement: p}, c.block.Body
	if c.Type != "" {
		d.readIgnoreChanges()
	}
	c.write(d, body.Without(slices.Concat(leadingArguments, trailingArguments)...))
	if d.problem != nil {
		return nil, d.problem
	}
	d.writeHead()
	d.writeTail()
	return d, nil
}

func (d *draft) fail(at hcl.Range, format string, args ...any) {
	d.problem = cmp.Or(d.problem, source.Problemf(at, format, args...))
}

func (d *draft) add(items ...hcltext.Item) { d.items = append(d.items, items...) }

// addBlock adds a block behind an empty line, unless it would be empty.
func (d *draft) addBlock(header string, items ...hcltext.Item) {
	if len(items) > 0 {
		d.add(hcltext.Item{Text: hcltext.Block(header, items...)}.Spaced())
	}
}

// provider returns the value of the argument of that name, or "" where it goes without saying.
func (d *draft) provider() string {
	if d.Alias != "" {
		return d.Provider + "." + d.Alias
	}
	if d.Provider != "kubernetes" || d.block.Body.Get("provider") != nil {
		return d.Provider
	}
	return ""
}

// function returns the call of one of this provider's functions.
func (d *draft) function(name, argument string) string {
	return hcltext.Call("provider::"+d.Provider+"::"+name, argument)
}

func (d *draft) writeHead() {
	for _, entry := range d.block.Body.All(leadingArguments...) {
		item := entry.Item()
		if entry.Name == "provider" {
			item = entry.Set("provider", d.provider())
		}
		d.head = append(d.head, item)
	}
	if d.provider() != "" && d.block.Body.Get("provider") == nil {
		d.head = append(d.head, hcltext.Set("provider", d.provider()))
	}
}

func (d *draft) writeTail() {
	if fields := d.objectFields(d.References); fields != nil && d.block.Name == "resource" {
		d.add(hcltext.Set("object_fields", pathList(fields)).Spaced())
	}
	if d.computed != nil {
		d.add(hcltext.Set("computed_fields", pathList(d.computed)).Spaced())
	}
	for _, entry := range d.block.Body.All(trailingArguments...) {
		item := entry.Item()
		if entry.Name == "lifecycle" && entry.Body != nil {
			item = entry.With(d.lifecycle(entry.Body))
		}
		d.tail = append(d.tail, item.Spaced())
	}
	if d.unset != nil && d.block.Body.Get("lifecycle") == nil {
		d.tail = append(d.tail, hcltext.Item{Text: d.lifecycle(&source.Body{})}.Spaced())
	}
}

func (d *draft) text() string {
	header := source.Header("resource", d.Type, d.Name)
	if dataType, isData := strings.CutPrefix(d.Type, "data."); isData {
		header = source.Header("data", dataType, d.Name)
	} else if d.Type == localType {
		return hcltext.Block("locals", d.items...)
	}
	d.items[0] = d.items[0].Spaced()
	return hcltext.Block(header, slices.Concat(d.head, d.items, d.tail, []hcltext.Item{d.block.Body.End})...)
}

// amend gives a block whose type stays the arguments that it lacks.
func (d *draft) amend() {
	if given := d.block.Body.Value("provider"); given != nil {
		d.block.File.Substitute(given.Node.Range(), d.provider)
	} else if d.provider() != "" {
		d.add(hcltext.Set("provider", d.provider()).Spaced())
	}
	if len(d.items) > 0 {
		d.block.Extend(d.items...)
	}
}

// dropped returns the comment that stands in for an argument or a block. It quotes only what cannot be a secret.
func dropped(entry *source.Entry, why string) hcltext.Item {
	what := entry.Name
	if entry.Value.Is("true", "false") {
		what += " = " + entry.Value.Compact()
	}
	item := entry.With("")
	item.Above = append(slices.Clone(item.Above), "# "+what+" is dropped: "+why+".")
	return item
}

// requireUnset takes an argument that has no counterpart. If the files set it, the block stays with its provider.
// If it only passes on a variable that nobody sets, a precondition stops whoever sets it later.
func (d *draft) requireUnset(entry *source.Entry, why string) {
	value := cmp.Or(entry.Value, entry.ForEach)
	switch {
	case value == nil || !allValues(value, isUnset):
		d.fail(entry.Range, "%s has no counterpart: %s", entry.Name, why)
	case len(value.Node.Variables()) > 0:
		d.unset = append(d.unset, entry)
	}
}

func pathList(paths tree.Paths) string {
	texts := make([]string, len(paths))
	for i, path := range paths {
		texts[i] = path.String()
	}
	return hcltext.Strings(texts...)
}
