package convert

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

const resourceType = "kubernetes_manifest"

// block returns the resource block, with the document's own comments around it.
func (r *resource) block() ([]byte, error) {
	manifest, err := r.manifest(1)
	if err != nil {
		return nil, err
	}
	block := resourceBlock(r.name, append([]string{"manifest = " + manifest}, r.arguments.lines()...), r.dependsOn)
	return format(slices.Concat(r.Outline.Above, r.Outline.Beside, block, r.Outline.Below)...), nil
}

type addressed interface{ address() string }

func resourceBlock[T addressed](name string, body []string, dependsOn []T) []string {
	if len(dependsOn) > 0 {
		body = append(body, "", "depends_on = "+addresses(dependsOn))
	}
	return slices.Concat([]string{"resource " + quote(resourceType) + " " + quote(name) + " {"}, body, []string{"}"})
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
	object := literal{of: r, value: r.Object, outline: r.Outline, depth: depth}.expression()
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

func (r *resource) address() string {
	return resourceType + "." + r.name
}

func addresses[T addressed](resources []T) string {
	if len(resources) == 1 {
		return "[" + resources[0].address() + "]"
	}
	var list strings.Builder
	for _, r := range resources {
		list.WriteString(r.address() + ",\n")
	}
	return "[\n" + list.String() + "]"
}

// format indents and aligns lines as terraform fmt does.
func format(lines ...string) []byte {
	return hclwrite.Format([]byte(strings.Join(lines, "\n") + "\n"))
}
