package convert

import (
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/payload/stream"
)

const resourceType = "kubernetes_manifest"

func (r *resource) address() string {
	return resourceType + "." + r.name
}

// hcl returns the block, with the document's own comments around it.
func (r *resource) hcl() ([]byte, error) {
	manifest, err := r.manifest()
	if err != nil {
		return nil, err
	}
	lines := []string{"resource " + hcltext.Quote(resourceType) + " " + hcltext.Quote(r.name) + " {"}
	if r.needsNulls() && r.rules.Defines == nil {
		lines = append(lines, "# Only in a text are nulls sent.")
	}
	lines = append(append(lines, "manifest = "+manifest), r.arguments.lines()...)
	if len(r.dependsOn) > 0 {
		lines = append(lines, "", "depends_on = "+addresses(r.dependsOn))
	}
	return hcltext.Format(slices.Concat(r.Outline.Above, r.Outline.Beside, lines, []string{"}"}, r.Outline.Below)...), nil
}

// manifest returns the object as an expression of the block's body.
func (r *resource) manifest() (string, error) {
	const depth = 1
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
	// Terraform's cost grows with the type of a value, and a schema's is huge.
	if r.needsNulls() || r.rules.Defines != nil && survivesJSONEncode(r.Object) {
		return call("jsonencode", object), nil
	}
	return object, nil
}

// mustBeText reports whether the object has strings that HCL could not keep exact.
func (r *resource) mustBeText() bool {
	return len(unnormalized(r.Object)) > 0 || r.needsNulls() && !survivesJSONEncode(r.Object)
}

// needsNulls reports whether the server may store a null of the object. In an HCL object that would mean "not set".
func (r *resource) needsNulls() bool { return len(kinds.Nulls(r.Object)) > 0 }

func (r *resource) holdsSecrets() bool {
	if r.expressions != nil {
		return false // Variables have taken their place.
	}
	return len(r.secrets) > 0
}

func (r *resource) importBlock(catalog kinds.Catalog) []byte {
	ref := r.ref
	if catalog.Scope(ref.GroupKind()) == kinds.UnknownScope {
		ref.Namespace = kinds.RefOf(r.Object).Namespace // The cluster will know whether it needs one.
	}
	return hcltext.Format("import {", "to = "+r.address(), "id = "+hcltext.Quote(ref.ImportID()), "}")
}

func addresses(resources []*resource) string {
	if len(resources) == 1 {
		return "[" + resources[0].address() + "]"
	}
	var list strings.Builder
	for _, r := range resources {
		list.WriteString(r.address() + ",\n")
	}
	return "[\n" + list.String() + "]"
}
