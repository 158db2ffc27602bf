package syntax

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-kubernetes/internal/tree"
)

// Emit returns the text of a node in kubectl's layout.
func Emit(node *yaml.Node) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	if err := errors.Join(encoder.Encode(node), encoder.Close()); err != nil {
		return "", fmt.Errorf("writing YAML: %w", err)
	}
	return escapeUnnormalized(text.String(), yamlEscape), nil
}

// nonASCII matches a run of such characters, and the letter that it may combine with.
var nonASCII = regexp.MustCompile(`[[:ascii:]]?[[:^ascii:]]+`)

// escapeUnnormalized protects text from Terraform, which puts every string into
// Unicode form NFC. Whatever that would change must stand in double quotes.
func escapeUnnormalized(text string, escape func(rune) string) string {
	if norm.NFC.IsNormalString(text) {
		return text
	}
	return nonASCII.ReplaceAllStringFunc(text, func(run string) string {
		if norm.NFC.IsNormalString(run) {
			return run
		}
		var escaped strings.Builder
		for _, r := range run {
			if r < utf8.RuneSelf {
				escaped.WriteRune(r)
			} else {
				escaped.WriteString(escape(r))
			}
		}
		return escaped.String()
	})
}

// EscapeJSON protects JSON text from being normalized by Terraform.
func EscapeJSON(text string) string {
	return escapeUnnormalized(text, jsonEscape)
}

func jsonEscape(r rune) string {
	if utf16.RuneLen(r) == 1 {
		return fmt.Sprintf(`\u%04x`, r)
	}
	high, low := utf16.EncodeRune(r)
	return fmt.Sprintf(`\u%04x\u%04x`, high, low)
}

func yamlEscape(r rune) string {
	return strings.Trim(strconv.QuoteRuneToASCII(r), "'")
}

// Node returns the syntax of v. In flow style it takes one line, and is
// valid wherever a value may stand.
func Node(v any, flow bool) *yaml.Node {
	node := &yaml.Node{}
	switch v := v.(type) {
	case tree.Object:
		node.Kind = yaml.MappingNode
		for _, key := range tree.Keys(v) {
			node.Content = append(node.Content, stringNode(key, flow), Node(v[key], flow))
		}
	case []any:
		node.Kind = yaml.SequenceNode
		for _, item := range v {
			node.Content = append(node.Content, Node(item, flow))
		}
	case string:
		return stringNode(v, flow)
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	default:
		text, _ := tree.ScalarText(v)
		return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	}
	if flow {
		node.Style = yaml.FlowStyle
	}
	return node
}

var (
	// oldBool matches the words that are booleans to kubectl, which reads YAML 1.1.
	oldBool = regexp.MustCompile(`^(?i:y|n|yes|no|on|off)$`)
	// oldSyntax matches the other plain strings that YAML 1.1 gives a meaning:
	// the merge and value keys, and numbers in base 60.
	oldSyntax = regexp.MustCompile(`^(<<|=|[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?)$`)
	// fragile matches strings that the emitter garbles outside double quotes.
	fragile = regexp.MustCompile(`^\s|[\r\x{85}\x{2028}\x{2029}\x{FEFF}]`)
)

func stringNode(text string, flow bool) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if oldBool.MatchString(text) || oldSyntax.MatchString(text) || NeedsEscapes(text) ||
		flow && strings.ContainsAny(text, "\n,:?[]{}") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// NeedsEscapes reports whether a string survives only in double quotes.
func NeedsEscapes(text string) bool {
	return fragile.MatchString(text) || !norm.NFC.IsNormalString(text)
}
