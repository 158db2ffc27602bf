package stream_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

var encoders = map[string]func(any) (string, error){"JSON": stream.EncodeJSON, "YAML": stream.EncodeYAML}

func TestEncodeLayout(t *testing.T) {
	value := tree.Object{"z": []any{tree.Object{"on": "0644"}, 0.5, nil}, "html": "a<b & é", "lines": "x\ny\n", "nfd": "e\u0301😀"}
	for name, want := range map[string]string{
		"JSON": `{"html":"a<b & é","lines":"x\ny\n","nfd":"e\u0301\ud83d\ude00","z":[{"on":"0644"},0.5,null]}`,
		"YAML": "html: a<b & é\nlines: |\n  x\n  y\nnfd: \"e\\u0301\\U0001F600\"\nz:\n- \"on\": \"0644\"\n- 0.5\n- null\n",
	} {
		got, err := encoders[name](value)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestEncodeRefusesUnknowns(t *testing.T) {
	for name, encode := range encoders {
		if text, err := encode([]any{tree.Unknown{}}); err == nil {
			t.Errorf("%s: got %q, want an error", name, text)
		}
	}
}

func TestEncodedTextReadsBackThroughTerraform(t *testing.T) {
	for name, encode := range encoders {
		t.Run(name, func(t *testing.T) {
			proptest.Check(t, 1000, func(t *rapid.T) {
				object := proptest.Object(3).Draw(t, "object")
				text, err := encode(object)
				if err != nil {
					t.Fatal(err)
				}
				if got, err := stream.ReadObject(norm.NFC.String(text)); err != nil || !tree.Equal(got, object) {
					t.Fatalf("%q reads as %#v, %v", text, got, err)
				}
			})
		})
	}
}
