package wait

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

func TestOnlyContainersThatEndedBadlyCount(t *testing.T) {
	for name, want := range map[string]string{
		"failed pod":            "web false the end of a log",
		"crashing pod":          "web true ",
		"pod failing its probe": "",
		"pod stuck in init":     "",
	} {
		var got string
		for _, c := range crashesOf([]tree.Object{fixture(t, name), fixture(t, name)}) {
			got += fmt.Sprint(c.container, " ", c.previous, " ", c.message)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestExcerptIsBoundedAndHoldsNoPartOfASecret(t *testing.T) {
	ctx := report.Muted(t.Context())
	report.Conceal(ctx, "planted-first-line\nplanted-second-line\nPLNT==\n", "planted-word")
	padding := strings.Repeat("x", longestLine-7)
	for output, want := range map[string]string{
		"PLNT==\nbye\n":                     "  | #\n  | bye",
		"cond-line\nPLNT==\nbye":            "  | #\n  | bye",
		"key: planted-fi":                   "  | key: #",
		"anted-sec":                         "  | #",
		"a \x1b[31mplanted\x1b[0m-word\r\n": "  | a #",
		padding + "planted-word, and more":  "  | " + padding + report.Hidden[:7] + "...",
	} {
		if got := strings.ReplaceAll(excerpt(ctx, output), report.Hidden, "#"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	long := excerpt(ctx, strings.Repeat("a line\n", 10_000)+"the last")
	if len(long) > longestExcerpt || !strings.HasSuffix(long, "the last") {
		t.Errorf("%d bytes end in %q", len(long), long[len(long)-20:])
	}
}
