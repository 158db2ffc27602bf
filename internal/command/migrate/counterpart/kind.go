package counterpart

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-kubernetes/internal/command/migrate/source"
)

// keyLine matches a line of YAML or JSON that begins with a key, and gives its indentation, the key and the value.
var keyLine = regexp.MustCompile(`(?m)^( *)"?(\w+)"?:[ \t]*(.*?),?(?:[ \t]+#.*)?\r?$`)

// kindValues returns those of the least indented keys named kind. A whole text may be indented.
func kindValues(text string) (values []string) {
	least := len(text)
	for _, line := range keyLine.FindAllStringSubmatch(text, -1) {
		if indent := len(line[1]); indent < least {
			least, values = indent, nil
		}
		if len(line[1]) == least && line[2] == "kind" {
			values = append(values, strings.Trim(line[3], `"' `))
		}
	}
	return values
}

// kindsIn returns the kinds that a manifest may have, or nil if the files do not tell them all.
func kindsIn(manifest *source.Expr) (possible []string) {
	for _, text := range outlinesOf(manifest) {
		values := kindValues(text)
		if values == nil || slices.ContainsFunc(values, func(kind string) bool { return !hclsyntax.ValidIdentifier(kind) }) {
			return nil
		}
		possible = append(possible, values...)
	}
	return slices.Compact(slices.Sorted(slices.Values(possible)))
}

var documentStart = regexp.MustCompile(`(?m)^ *---[ \t]*(#.*)?\r?$`)

// hasSeveralObjects reports whether the files show that a manifest's text has several documents with a kind.
func hasSeveralObjects(manifest *source.Expr) bool {
	return slices.ContainsFunc(outlinesOf(manifest), func(text string) bool {
		objects := slices.DeleteFunc(documentStart.Split(text, -1), func(document string) bool { return kindValues(document) == nil })
		return len(kindValues(text)) > 1 && len(objects) > 1
	})
}

// outlinesOf returns what is known of each text that a manifest comes to, with a question mark for the rest.
func outlinesOf(manifest *source.Expr) (texts []string) {
	if manifest == nil {
		return nil
	}
	manifest = manifest.Resolved()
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
	for _, value := range fixedValues(manifest) {
		text, _ := source.TextOf(value)
		if value.IsKnown() && !value.IsNull() && value.Type().IsObjectType() && value.Type().HasAttribute("kind") {
			text, _ = source.TextOf(value.GetAttr("kind"))
			text = "kind: " + text
		}
		texts = append(texts, text)
	}
	return texts
}

// fixedValues returns none for an expression that reads a variable, since any plan may name a Secret in that.
func fixedValues(e *source.Expr) []cty.Value {
	if forEach := e.Block.Body.Value("for_each"); e.Mentions("var") || forEach != nil && e.Mentions("each") && forEach.Mentions("var") {
		return nil
	}
	return e.Values()
}

// filesAt returns the text of each file that a path comes to. It is empty for one that cannot be read.
func filesAt(path *source.Expr) (texts []string) {
	for _, value := range fixedValues(path) {
		name, _ := source.TextOf(value)
		text, _ := os.ReadFile(path.Block.File.Module.Resolve(name))
		texts = append(texts, string(text))
	}
	return texts
}
