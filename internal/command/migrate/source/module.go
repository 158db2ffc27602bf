// Package source reads the files of Terraform modules with their comments, finds the references in them,
// and edits them in place. It knows no provider.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
)

// A Module is a folder of configuration.
type Module struct {
	Dir    string
	Files  []*File
	Blocks []*Block
	// Tests are the paths of the files for "terraform test".
	Tests []string
	// Calls are its own module blocks, and Callers those that name it.
	Calls, Callers []*Call
	// IsRemote means that it is a copy, which init has installed.
	IsRemote bool
	// IsLinked means that it shares a file with another module, through a link.
	IsLinked bool

	locals    map[string]*Expr
	variables map[string]*Block
	scopes    []*scope
}

// A Call is a module block.
type Call struct {
	*Block
	// Child is nil for a remote module that is not installed.
	Child *Module
}

// Resolve returns where a path leads for Terraform, which runs in the root module's folder.
func (m *Module) Resolve(path string) string {
	switch {
	case filepath.IsAbs(path):
		return path
	case len(m.Callers) > 0:
		return m.Callers[0].File.Module.Resolve(path)
	}
	return filepath.Join(m.Dir, path)
}

// Append adds a block to the end of a file, which it makes if the module has none of that name.
func (m *Module) Append(name, block string) error {
	path := filepath.Join(m.Dir, name)
	if !slices.ContainsFunc(m.Files, func(f *File) bool { return f.Path == path }) {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s is needed as a file, and its name is taken. Rename it", path)
		}
		m.Files = append(m.Files, &File{Path: path, Module: m, target: absolute(path), isNew: true, newline: m.Files[0].newline})
	}
	file := m.Files[slices.IndexFunc(m.Files, func(f *File) bool { return f.Path == path })]
	if file.Fixed != "" {
		return fmt.Errorf("%s needs another block, but it %s. Rename it", path, file.Fixed)
	}
	file.Append(block)
	return nil
}

// filesIn returns the files of a folder that Terraform does not ignore, and whose names have one of the endings.
func filesIn(dir string, endings ...string) (paths []string) {
	entries, _ := os.ReadDir(dir) // A module's folder has been opened before, and that of its tests may be absent.
	for _, entry := range entries {
		name := entry.Name()
		hasEnding := slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
		if hasEnding && !entry.IsDir() && !strings.HasPrefix(name, ".") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

func isJSON(path string) bool { return strings.HasSuffix(path, ".json") }

func parse(path string) ([]byte, hcl.Body, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	var file *hcl.File
	var diags hcl.Diagnostics
	if isJSON(path) {
		plain, _ := unicode.UTF8BOM.NewDecoder().Bytes(text) // It replaces what it cannot read.
		file, diags = hcljson.Parse(plain, path)
	} else {
		file, diags = hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	}
	if diags.HasErrors() {
		return nil, nil, problemOf(diags)
	}
	return text, file.Body, nil
}

// problemOf returns the first error, since the others mostly follow from it.
func problemOf(diags hcl.Diagnostics) error {
	first, _ := errors.AsType[*hcl.Diagnostic](diags.Errs()[0])
	if first.Subject == nil {
		return first
	}
	return Problemf(*first.Subject, "%s. %s", first.Summary, first.Detail)
}

func (m *Module) readFile(path string) (*File, error) {
	text, body, err := parse(path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, Module: m, target: absolute(path), text: string(text), newline: "\n", edits: map[int]edit{}}
	if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		f.newline = "\r\n"
	}
	m.Files = append(m.Files, f)
	native, isNative := body.(*hclsyntax.Body)
	if !isNative {
		m.Blocks = append(m.Blocks, f.outlineJSON(body)...)
		return f, nil
	}
	f.tokens, _ = hclsyntax.LexConfig(text, path, hcl.InitialPos)
	for _, syntax := range native.Blocks {
		m.add(f.readBlock(syntax))
		for _, nested := range syntax.Body.Blocks {
			if syntax.Type == "check" && nested.Type == "data" {
				m.add(f.readBlock(nested))
			}
		}
	}
	return f, nil
}

func (m *Module) add(block *Block) {
	m.Blocks = append(m.Blocks, block)
	if block.Name == "variable" && len(block.Labels) == 1 {
		m.variables[block.Labels[0]] = block
	}
	if block.Name == "locals" {
		for _, entry := range block.Body.Entries {
			m.locals[entry.Name] = entry.Value
		}
	}
}

var (
	twoLabels, oneLabel = []string{"type", "name"}, []string{"name"}

	topSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "resource", LabelNames: twoLabels}, {Type: "data", LabelNames: twoLabels}, {Type: "ephemeral", LabelNames: twoLabels},
		{Type: "provider", LabelNames: oneLabel}, {Type: "module", LabelNames: oneLabel}, {Type: "terraform"},
	}}
	innerSchema = &hcl.BodySchema{
		Attributes: []hcl.AttributeSchema{{Name: "source"}}, Blocks: []hcl.BlockHeaderSchema{{Type: "required_providers"}},
	}
)

// outlineJSON returns a file's blocks with no more inside than a module's source, and whether providers are required.
func (f *File) outlineJSON(body hcl.Body) (blocks []*Block) {
	content, _, _ := body.PartialContent(topSchema)
	for _, syntax := range content.Blocks {
		block := &Block{File: f, Entry: &Entry{Name: syntax.Type, Labels: syntax.Labels, Range: syntax.DefRange, Body: &Body{}}}
		inner, _, _ := syntax.Body.PartialContent(innerSchema)
		if source := inner.Attributes["source"]; source != nil && syntax.Type == "module" {
			if value, _ := source.Expr.Value(nil); value.Type() == cty.String {
				block.Body.Entries = append(block.Body.Entries, &Entry{Name: "source", Value: &Expr{&hclsyntax.LiteralValueExpr{Val: value}, block}})
			}
		}
		for _, nested := range inner.Blocks {
			block.Body.Entries = append(block.Body.Entries, &Entry{Name: nested.Type, Range: nested.DefRange, Body: &Body{}})
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// absolute follows links as far as the path exists.
func absolute(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
