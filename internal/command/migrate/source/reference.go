package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A Reference is an expression that stands for a resource or a data source, or for some of its instances.
type Reference struct {
	Address string
	Range   hcl.Range
	// Block holds it, under the argument or block at the start of Path.
	Block *Block
	Path  []*Entry
	// IsAddress is false for what stands for the resource without its name, such as self or a loop's symbol.
	IsAddress bool
	// IsInstance means that it stands for one instance, even under count or for_each.
	IsInstance bool
	// IsOpaque means that no attribute is read here, as in depends_on and length().
	IsOpaque bool
}

// References returns those of the module to its own resources and data sources, by address.
func (m *Module) References() map[string][]Reference {
	found := map[string][]Reference{}
	add := func(r Reference) { found[r.Address] = append(found[r.Address], r) }
	for _, block := range m.Blocks {
		if block.Name == "moved" || block.Name == "removed" {
			continue
		}
		block.Body.Walk(func(path []*Entry) {
			isOfDataSource := block.Name == "check" && path[0].Name == "data" // That is a block of its own.
			if expr := path[len(path)-1].expr(); expr != nil && !isOfDataSource {
				(&search{block: block, path: path, add: add, opaque: map[int]bool{}}).in(expr.Node)
			}
		})
	}
	for _, file := range m.Files {
		for _, reference := range file.referencesInJSON() {
			add(reference)
		}
	}
	return found
}

// A search finds the references in one expression.
type search struct {
	block *Block
	path  []*Entry
	add   func(Reference)
	// opaque has the offsets of the references whose attributes are read through another one, or not at all.
	opaque map[int]bool
}

func (s *search) found(r Reference) {
	r.Block, r.Path = s.block, s.path
	r.IsOpaque = s.path[0].Name == "depends_on" || s.opaque[r.Range.Start.Byte]
	s.add(r)
}

func (s *search) in(expr hclsyntax.Expression) {
	repeated := ""
	if forEach := s.block.Body.Value("for_each"); forEach != nil {
		if repeated = collection(forEach.Node); forEach.Node == expr && repeated != "" {
			s.opaque[expr.Range().Start.Byte] = true
		}
	}
	_ = hclsyntax.VisitAll(expr, s.visit) // It reports nothing.
	for _, use := range expr.Variables() {
		switch address, length := addressOf(use); {
		case use.RootName() == "self":
			s.found(Reference{Address: s.block.Address(), Range: use[0].SourceRange(), IsInstance: true})
		case use.RootName() == "each" && nameAt(use, 1) == "value" && repeated != "":
			s.found(Reference{Address: repeated, Range: use[:2].SourceRange(), IsInstance: true})
		case address != "":
			s.found(Reference{Address: address, Range: use[:length].SourceRange(), IsAddress: true})
		}
	}
}

// visit follows a resource's instances into a loop, and through the functions that only pick or count them.
func (s *search) visit(node hclsyntax.Node) hcl.Diagnostics {
	switch node := node.(type) {
	case *hclsyntax.ForExpr:
		if address := collection(node.CollExpr); address != "" {
			s.opaque[node.CollExpr.Range().Start.Byte] = true
			s.inLoop(node, address)
		}
	case *hclsyntax.FunctionCallExpr:
		if len(node.Args) == 0 || collection(node.Args[0]) == "" {
			break
		}
		if slices.Contains([]string{"length", "keys", "values", "one", "element"}, node.Name) {
			s.opaque[node.Args[0].Range().Start.Byte] = true
		}
		if slices.Contains([]string{"values", "one", "element"}, node.Name) {
			s.found(Reference{Address: collection(node.Args[0]), Range: node.Range(), IsInstance: node.Name != "values"})
		}
	}
	return nil
}

func (s *search) inLoop(loop *hclsyntax.ForExpr, address string) {
	for _, part := range []hclsyntax.Expression{loop.KeyExpr, loop.ValExpr, loop.CondExpr} {
		if part == nil {
			continue
		}
		for _, use := range part.Variables() {
			if use.RootName() == loop.ValVar {
				s.found(Reference{Address: address, Range: use[0].SourceRange(), IsInstance: true})
			}
		}
	}
}

// collection returns the address, if an expression is all instances of a resource.
func collection(expr hclsyntax.Expression) string {
	switch expr := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "values" && len(expr.Args) == 1 {
			return collection(expr.Args[0])
		}
	case *hclsyntax.ScopeTraversalExpr:
		if address, length := addressOf(expr.Traversal); length == len(expr.Traversal) {
			return address
		}
	}
	return ""
}

// addressOf returns the address at the start of a traversal, and how many steps it takes.
func addressOf(traversal hcl.Traversal) (string, int) {
	names := []string{nameAt(traversal, 0), nameAt(traversal, 1)}
	if slices.Contains([]string{"data", "ephemeral", "resource"}, names[0]) {
		names = append(names, nameAt(traversal, 2))
	}
	if slices.Contains(names, "") || !strings.Contains(names[len(names)-2], "_") {
		return "", 0
	}
	// A resource's address may be written with that word or without it.
	return strings.TrimPrefix(strings.Join(names, "."), "resource."), len(names)
}

var addressInJSON = regexp.MustCompile(`\b(?:data\.)?[a-z0-9]+_\w+\.[\pL\w-]+`)

// referencesInJSON goes by the text, since it serves only to leave a resource as it is.
func (f *File) referencesInJSON() (references []Reference) {
	if !isJSON(f.Path) {
		return nil
	}
	for i, line := range strings.Split(f.text, "\n") {
		for _, address := range addressInJSON.FindAllString(line, -1) {
			at := hcl.Range{Filename: f.Path, Start: hcl.Pos{Line: i + 1}}
			references = append(references, Reference{Address: address, Range: at, Block: &Block{Entry: &Entry{}, File: f}})
		}
	}
	return references
}
