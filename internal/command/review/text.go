package review

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"terraform-provider-kubernetes/internal/bundle/outline"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	hiddenText  = "(sensitive value)"
	unknownText = "(known after apply)"
	// longestValue leaves room for an image with its digest.
	longestValue = 140
	// lead is how many characters of a long value are shown before the first that differs.
	lead = 20
)

// isHidden reports whether v is a secret, or one of a bundle's masks.
func isHidden(v any) bool { return isSecret(v) || strings.HasPrefix(as[string](v), maskPrefix) }

// hiddenChange shows neither value, since one of them is hidden.
func hiddenChange(before, after any) string {
	switch {
	case tree.IsUnknown(after):
		return hiddenText + " → " + unknownText
	case isHidden(before) && strings.Contains(as[string](before), "outside"):
		return hiddenText + " was changed outside Terraform, and is put back"
	}
	return hiddenText + " changes"
}

// textOf writes a value on one line.
func textOf(v any) string {
	switch {
	case isHidden(v):
		return hiddenText
	case outline.IsSummary(v):
		return "(a schema)"
	}
	var parts []string
	switch v := v.(type) {
	case nil:
		return "null"
	case tree.Unknown:
		return unknownText
	case string:
		return strconv.Quote(v)
	case tree.Object:
		for _, key := range tree.Keys(v) {
			parts = append(parts, key+": "+textOf(v[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, textOf(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	text, _ := tree.ScalarText(v)
	return text
}

func fitsALine(v any) bool { return utf8.RuneCountInString(textOf(v)) <= longestValue }

func clipped(text string) string {
	if runes := []rune(text); len(runes) > longestValue {
		return string(runes[:longestValue]) + "…"
	}
	return text
}

// contrast writes two values. Of long ones, it shows the part where they begin to differ.
func contrast(before, after string) string {
	was, is := []rune(before), []rune(after)
	same := 0
	for same < min(len(was), len(is)) && was[same] == is[same] {
		same++
	}
	if max(len(was), len(is)) > longestValue && same > lead {
		before, after = "…"+string(was[same-lead:]), "…"+string(is[same-lead:])
	}
	return clipped(before) + " → " + clipped(after)
}

// printable escapes what could end a line, move a terminal's cursor, or turn the text around.
func printable(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return escaped.String()
}
