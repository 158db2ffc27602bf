package report_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

func TestSecretsAreHiddenInAnySpelling(t *testing.T) {
	var logged string
	ctx, _ := report.Start(t.Context(), func(line string) { logged = line })
	report.Conceal(ctx, tree.Object{"plain": "hunter2", "encoded": "c2VzYW1l", "list": []any{"two\nlines <here>", "a", int64(90210), true}})
	for said, want := range map[string]string{
		"hunter2 and aHVudGVyMg==":                   "# and #",
		"sesame and c2VzYW1l":                        "# and #",
		`"two\nlines <here>"`:                        `"#"`,
		`"two\nlines \u003chere\u003e"`:              `"#"`,
		"near lines <here>":                          "near #",
		"[]byte{0x73, 0x65, 0x73, 0x61, 0x6d, 0x65}": "[]byte{#}",
		"Basic dXNlcjpodW50ZXIyOm1vcmU=":             "Basic dXNlcjp#Om1vcmU=",
		"two\n    LINES <here>, hunter2sesame":       "#, ##",
		"zip 90210 is true":                          "zip # is true",
		`Invalid value: "a": not a name`:             `Invalid value: "#": not a name`,
	} {
		report.Progress(ctx, said)
		if got := strings.ReplaceAll(logged, report.Hidden, "#"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTextsAreHiddenUnlessShortOrPublic(t *testing.T) {
	var logged string
	ctx, _ := report.Start(t.Context(), func(line string) { logged = line })
	report.ConcealTexts(ctx, func() ([]string, string) {
		return []string{"seven77", "eight888", "Web-Shop", "https://host/?token=abcdef", "first line\nsecond line"}, "web-shop-db"
	})
	for said, want := range map[string]string{
		`"seven77" and eight888 and ZWlnaHQ4ODg=`:                                      `"seven77" and # and #`,
		"web-shop-db is missing":                                                       "web-shop-db is missing",
		`Invalid value: "token=abcdef": no query`:                                      `Invalid value: "#": no query`,
		`Invalid value: "other value": no`:                                             `Invalid value: "other value": no`,
		`parse "https://host/?token=abcdef": invalid port "n=abcdef" or "other value"`: `parse "#": invalid port "#" or "other value"`,
		`set "https://" first`:                                                         `set "https://" first`,
		"near second line":                                                             "near #",
	} {
		report.Progress(ctx, said)
		if got := strings.ReplaceAll(logged, report.Hidden, "#"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestANoteStandsApartFromSeveralLines(t *testing.T) {
	for message, want := range map[string]string{
		"it failed":               "it failed. Try again.",
		"it failed:\n  last line": "it failed:\n  last line\n\nTry again.",
	} {
		err := &report.Noted{Err: errors.New(message), Note: "Try again."}
		if whole, split := err.Error(), report.Faults(err)[0].Message; whole != want || split != want {
			t.Errorf("got %q and %q, want %q", whole, split, want)
		}
	}
}

func TestFaultsSplitsJoinedErrorsAndKeepsWrappedOnesWhole(t *testing.T) {
	fault := &report.Fault{Path: tree.At("a"), Message: "bad"}
	err := errors.Join(&report.Noted{Err: errors.Join(fault, errors.New("why?")), Note: "Waited."}, fmt.Errorf("wrapped: %w", fault))
	want := []*report.Fault{{Path: tree.At("a"), Message: "bad. Waited."}, {Message: "why? Waited."}, {Message: "wrapped: a: bad"}}
	if diff := cmp.Diff(want, report.Faults(err)); diff != "" {
		t.Error(diff)
	}
}
