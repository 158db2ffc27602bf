package counterpart

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-kubernetes/internal/command/migrate/source"
)

var kindLine = regexp.MustCompile(`(?m)^"?kind"?:[ \t]*(.*?)\s*$`)

// kindsIn returns the kinds that a manifest may have, or nil if the files do not tell them all.
func kindsIn(manifest *source.Expr) (possible []string) {
	for _, text := range outlinesOf(manifest) {
		lines := kindLine.FindAllStringSubmatch(text, -1)
		if lines == nil {
			return nil
		}
		for _, line := range lines {
			kind := strings.Trim(line[1], `"'`)
			if !hclsyntax.ValidIdentifier(kind) {
				return nil
			}
			possible = append(possible, kind)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(possible)))
}

// outlinesOf returns what is known of each text that a manifest comes to, with a question mark for the rest.
func outlinesOf(manifest *source.Expr) (texts []string) {
	if manifest == nil {
		return nil
	}
	switch node := manifest.Node.(type) {
	case *hclsyntax.TemplateExpr:
		var outline strings.Builder
		for _, part := range node.Parts {
			text, isLiteral := manifest.Part(part).Literal()
			if outline.WriteString(text); !isLiteral {
				outline.WriteString("?")
			}
		}
		return []string{outline.String()}
	case *hclsyntax.ObjectConsExpr:
		kind, _ := manifest.Object().Value("kind").Literal()
		return []string{"kind: " + kind}
	case *hclsyntax.FunctionCallExpr:
		if len(node.Args) > 0 && slices.Contains([]string{"jsonencode", "yamldecode", "yamlencode"}, node.Name) {
			return outlinesOf(manifest.Part(node.Args[0]))
		}
		if len(node.Args) > 0 && (node.Name == "file" || node.Name == "templatefile") {
			return filesAt(manifest.Part(node.Args[0]))
		}
	}
	for _, value := range manifest.Values() {
		text, _ := source.TextOf(value)
		if value.IsKnown() && !value.IsNull() && value.Type().IsObjectType() && value.Type().HasAttribute("kind") {
			text, _ = source.TextOf(value.GetAttr("kind"))
			text = "kind: " + text
		}
		texts = append(texts, text)
	}
	return texts
}

// filesAt returns the text of each file that a path comes to. It is empty for one that cannot be read.
func filesAt(path *source.Expr) (texts []string) {
	for _, value := range path.Values() {
		name, _ := source.TextOf(value)
		text, _ := os.ReadFile(path.Block.File.Module.Resolve(name))
		texts = append(texts, string(text))
	}
	return texts
}
