package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

const resourceType = "kubernetes_manifest"

// A block is one resource block. It has one object, or several under count or for_each.
type block struct {
	name      string
	objects   []*resource
	arguments arguments
	dependsOn []*block
	// refersTo are the blocks that its expressions name.
	refersTo []*block
}

func (b *block) address() string {
	return resourceType + "." + b.name
}

// lines returns the block around a body, which gives the manifest.
func (b *block) lines(body ...string) []string {
	body = append(body, b.arguments.lines()...)
	if len(b.dependsOn) > 0 {
		body = append(body, "", "depends_on = "+addresses(b.dependsOn))
	}
	return slices.Concat([]string{"resource " + quote(resourceType) + " " + quote(b.name) + " {"}, body, []string{"}"})
}

// hcl returns the block of a single object, with the document's own comments around it.
func (r *resource) hcl() ([]byte, error) {
	manifest, err := r.manifest(1)
	if err != nil {
		return nil, err
	}
	lines := r.lines("manifest = " + manifest)
	return format(slices.Concat(r.Outline.Above, r.Outline.Beside, lines, r.Outline.Below)...), nil
}

// manifest returns the object as an expression that starts at that depth of indentation.
func (r *resource) manifest(depth int) (string, error) {
	if r.file != "" {
		return `file("${path.module}/` + r.file + `")`, nil
	}
	if r.mustBeText() {
		text, err := stream.EncodeYAML(r.Object)
		if r.holdsSecrets() {
			return call("sensitive", stringExpression(text, depth)), err
		}
		return stringExpression(text, depth), err
	}
	object := r.literal(depth).expression()
	if r.rules.Defines != nil && survivesJSONEncode(r.Object) {
		// Terraform's cost grows with the type of a value, and a schema's is huge.
		return call("jsonencode", object), nil
	}
	return object, nil
}

// mustBeText reports whether the object has strings that HCL could not keep exact.
func (r *resource) mustBeText() bool {
	return len(unnormalized(r.Object)) > 0
}

func (r *resource) holdsSecrets() bool {
	if r.expressions != nil {
		return false // Variables have taken their place.
	}
	return slices.ContainsFunc(r.rules.Sensitive, func(path tree.Path) bool { return !tree.IsZero(path.Get(r.Object)) })
}

func (r *resource) importBlock(catalog kinds.Catalog) []byte {
	ref := r.ref
	if catalog.Scope(ref.GroupKind()) == kinds.UnknownScope {
		ref.Namespace = kinds.RefOf(r.Object).Namespace // The cluster will know whether it needs one.
	}
	return format("import {", "to = "+r.address(), "id = "+quote(ref.ImportID()), "}")
}

func (r *resource) instanceAddress() string {
	switch key := r.key.(type) {
	case string:
		return r.address() + "[" + quote(key) + "]"
	case float64:
		return fmt.Sprintf("%s[%d]", r.address(), int(key))
	}
	return r.address()
}

// nesting is the depth that the map of for_each, or the list of count, adds to the manifest.
func (r *resource) nesting() int {
	if r.key == nil {
		return 0
	}
	return 1
}

func addresses(blocks []*block) string {
	if len(blocks) == 1 {
		return "[" + blocks[0].address() + "]"
	}
	var list strings.Builder
	for _, b := range blocks {
		list.WriteString(b.address() + ",\n")
	}
	return "[\n" + list.String() + "]"
}

// format indents and aligns lines as terraform fmt does.
func format(lines ...string) []byte {
	return hclwrite.Format([]byte(strings.Join(lines, "\n") + "\n"))
}
