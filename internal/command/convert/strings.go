package convert

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/tree"
)

var templateEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

// stringExpression writes text of several lines as a heredoc, if one can hold it.
func stringExpression(text string, depth int) string {
	body, terminated := strings.CutSuffix(text, "\n")
	if !strings.Contains(body, "\n") || strings.ContainsFunc(body, isInvisible) {
		return hcltext.Quote(text)
	}
	// HCL decides how much indentation to strip by rules of its own, so it is asked.
	for _, margin := range []string{strings.Repeat("  ", depth), ""} {
		switch expression := heredoc(body, margin); {
		case !evaluatesTo(expression, body+"\n"):
		case terminated:
			return expression
		default:
			return call("chomp", expression)
		}
	}
	return hcltext.Quote(text)
}

// isInvisible reports whether a character needs an escape, which heredocs lack.
func isInvisible(r rune) bool {
	return !unicode.IsPrint(r) && r != '\n' && r != '\t'
}

// heredoc returns the lines of body as an indented heredoc that ends at the
// margin, or as a plain one if there is no margin.
func heredoc(body, margin string) string {
	lines := strings.Split(templateEscaper.Replace(body), "\n")
	end := terminator(lines)
	if margin == "" {
		return "<<" + end + "\n" + strings.Join(lines, "\n") + "\n" + end
	}
	for i, line := range lines {
		if strings.TrimSpace(line) != "" { // HCL strips nothing from a blank line.
			lines[i] = margin + "  " + line
		}
	}
	return "<<-" + end + "\n" + strings.Join(lines, "\n") + "\n" + margin + end
}

// terminator returns a marker that none of the lines could be taken for.
func terminator(lines []string) string {
	taken := map[string]bool{}
	for _, line := range lines {
		taken[strings.TrimSpace(line)] = true
	}
	marker := "EOT"
	for n := 2; taken[marker]; n++ {
		marker = "EOT" + strconv.Itoa(n)
	}
	return marker
}

func evaluatesTo(source, want string) bool {
	expression, diags := hclsyntax.ParseExpression([]byte(source+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() {
		return false
	}
	got, diags := expression.Value(nil)
	return !diags.HasErrors() && got.Type() == cty.String && got.AsString() == want
}

func isHeredoc(expression string) bool {
	return strings.HasPrefix(expression, "<<")
}

func call(function, argument string) string {
	if isHeredoc(argument) {
		argument += "\n"
	}
	return function + "(" + argument + ")"
}

// unnormalized returns the places of the strings, and of the objects with keys,
// that no Terraform string can hold: it puts them all into Unicode form NFC.
func unnormalized(object tree.Object) tree.Paths {
	return tree.Find(object, func(value any) bool {
		if text, isString := value.(string); isString {
			return !norm.NFC.IsNormalString(text)
		}
		entries, _ := value.(tree.Object)
		for key := range entries {
			if !norm.NFC.IsNormalString(key) {
				return true
			}
		}
		return false
	})
}

// survivesJSONEncode is false where Terraform, normalising the result, would
// join a combining mark with the last letter of an escape such as \n.
func survivesJSONEncode(object tree.Object) bool {
	text, err := json.Marshal(object)
	return err == nil && norm.NFC.IsNormal(text)
}
