package spelling

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/test/proptest"
)

func TestSecretIsFoundInTheBase64OfAnyTextAroundIt(t *testing.T) {
	proptest.Check(t, 300, func(t *rapid.T) {
		secret := rapid.StringN(Distinctive, 40, -1).Draw(t, "secret")
		text := encode([]byte(rapid.String().Draw(t, "before") + secret + rapid.String().Draw(t, "after")))
		if !NewFinder(Of(secret)).Finds(text) {
			t.Fatalf("it is not found in %s", text)
		}
	})
}

func TestReplaceLeavesNoPartOfASecret(t *testing.T) {
	finder := NewFinder([]string{"first-secret", "secret-second", `a "quoted" one`, "Pin1"})
	for text, want := range map[string]string{
		"x first-secret-second y":      "x # y",
		"x FIRST-sec\n    ret y":       "x # y",
		`x "a \\\"quoted\\\" one" y`:   `x "#" y`,
		"Pin1, pin1, P in1, first-sec": "#, pin1, P in1, first-sec",
		strings.Repeat(" ", 9):         strings.Repeat(" ", 9),
	} {
		if got := Replace(text, finder.Spans(text), "#"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
