package syntax_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/payload/internal/syntax"
)

func TestValueOfNodesIsWhatKubectlReads(t *testing.T) {
	scalar := rapid.OneOf(
		rapid.SampledFrom([]string{
			"", "~", "null", "Null", "true", "False", "tRUE", "yes", "N", "oN", "'on'", `"1"`, "<<", "=", "! 12", "[]", "{}",
			"2001-12-14", "12:30", "9223372036854775807", "9223372036854775808", "|\n  a\n\n", ">-\n  a\n  b", `"\u00e9\t"`,
		}),
		rapid.StringMatching(`[-+]?[0-9_.xobe]{1,4}`),
		rapid.StringMatching(`[a-z :#?,'-]{1,5}`),
	)
	layout := rapid.SampledFrom([]string{"%s: %s\n", "a: 1\n%s: %s\n", "{%s: %s}\n", "a: [%s, %s]\n", "a:\n- %s\n- %s\n"})
	proptest.Check(t, 5000, func(t *rapid.T) {
		text := fmt.Sprintf(layout.Draw(t, "layout"), scalar.Draw(t, "first"), scalar.Draw(t, "second"))
		var document yaml.Node
		if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
			return
		}
		want, wantErr := syntax.Value(text)
		got, err := syntax.ValueOf(document.Content[0], text)
		if diff := cmp.Diff(want, got); diff != "" || (err == nil) != (wantErr == nil) {
			t.Fatalf("%q: got the error %v, want %v\n%s", text, err, wantErr, diff)
		}
	})
}
