package stream_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// streams maps a name to a text, and to its objects as lines of JSON.
var streams = map[string]struct{ text, want string }{
	"octal":             {"a: 0644\nb: 0o644\nc: '0644'", `{"a":420,"b":420,"c":"0644"}`},
	"old booleans":      {"a: yes\nb: Off\ny: n", `{"a":true,"b":false,"true":false}`},
	"numbers":           {"a: 9223372036854775807\nb: 1_000\nc: 0.1\nd: 1.0", `{"a":9223372036854775807,"b":1000,"c":0.1,"d":1}`},
	"date and binary":   {"a: 2001-12-14\nb: !!binary aGk=", `{"a":"2001-12-14","b":"hi"}`},
	"repeated key":      {"a: 1\na: 2", `{"a":2}`},
	"merge":             {"a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}", `{"a":{"b":1,"c":2},"d":{"b":1,"c":3}}`},
	"dashes in a block": {"a: |\n  x\n  ---\n  y\n---\nb: a --- b", `{"a":"x\n---\ny\n"}` + "\n" + `{"b":"a --- b"}`},
	"block at the end":  {"a: |\n  x", `{"a":"x\n"}`},
	"end markers":       {"a: 1\n...\n---\nb: 2\n...\n# done\n", `{"a":1}` + "\n" + `{"b":2}`},
	"empty documents":   {"# head\n---\n--- # first\na: 1\n---\n\n---\nnull\n---", `{"a":1}`},
	"nothing":           {"", ""},
	"flow style":        {"{a: 1, b: [on]}\n---\n{c: 2}", `{"a":1,"b":[true]}` + "\n" + `{"c":2}`},
	"JSON":              {"{\n\t\"a\": 9007199254740993,\n\t\"b\": \"\\ud83d\\ude00\\/\"\n}", `{"a":9007199254740993,"b":"😀/"}`},
	"joined JSON":       {`{"a":1}{"b":2}` + "\n" + `{"c":3}`, `{"a":1}` + "\n" + `{"b":2}` + "\n" + `{"c":3}`},
	"JSON, then YAML":   {`{"a":1}` + "\n---\nb: 2", `{"a":1}` + "\n" + `{"b":2}`},
	"JSON with a comma": {`{"a":1,}`, `{"a":1}`},
	"a field of items":  {"kind: Cart\nitems: [1]", `{"items":[1],"kind":"Cart"}`},
}

func TestReadStream(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	savings := map[string]func(string) string{
		"clean":    func(text string) string { return text },
		"CRLF":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":      func(text string) string { return "\uFEFF" + text },
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
	}
	for name, test := range streams {
		for saving, save := range savings {
			t.Run(name+"/"+saving, func(t *testing.T) {
				text := save(test.text)
				if strings.HasPrefix(saving, "UTF-16") {
					var err error
					if text, err = stream.ReadText(strings.NewReader(text)); err != nil {
						t.Fatal(err)
					}
				}
				if diff := cmp.Diff(test.want, jsonLines(t, readStream(t, text))); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestReadStreamAgreesWithKubectl(t *testing.T) {
	for name, test := range streams {
		t.Run(name, func(t *testing.T) {
			var want, got []tree.Object
			for _, document := range readStream(t, test.text) {
				got = append(got, document.Object)
			}
			decoder := utilyaml.NewYAMLOrJSONDecoder(strings.NewReader(test.text), 4096)
			for {
				var raw rawObject
				if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
					break
				} else if err != nil {
					t.Fatal(err)
				}
				if raw.object != nil {
					want = append(want, raw.object)
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// rawObject decodes numbers as kubectl's unstructured objects do.
type rawObject struct{ object tree.Object }

func (r *rawObject) UnmarshalJSON(data []byte) error { return utiljson.Unmarshal(data, &r.object) }

func TestItemsKnowTheirOutermostList(t *testing.T) {
	documents, err := stream.ReadStream("kind: A\n---\nkind: List\nitems: [{kind: B}, {kind: CList, items: [{}]}]")
	if err != nil {
		t.Fatal(err)
	}
	var lists []string
	for _, document := range documents {
		lists = append(lists, tree.Text(document.List, "kind"))
	}
	if want := []string{"", "List", "List"}; !slices.Equal(lists, want) {
		t.Errorf("got %q, want %q", lists, want)
	}
}

func TestReadStreamExpandsLists(t *testing.T) {
	for name, test := range map[string]struct{ text, want string }{
		"List":   {"kind: List\nitems: [{kind: A}, {kind: B}]", `{"kind":"A"}` + "\n" + `{"kind":"B"}`},
		"typed":  {"apiVersion: v1\nkind: RoleList\nitems: [{}, {kind: B}]", `{"apiVersion":"v1","kind":"Role"}` + "\n" + `{"kind":"B"}`},
		"nested": {"kind: List\nitems: [{kind: List, items: [{kind: A}]}]", `{"kind":"A"}`},
		"empty":  {"kind: List\nitems: []\n---\nkind: List\nitems:", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, jsonLines(t, readStream(t, test.text))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestReadStreamPositions(t *testing.T) {
	const text = `# head
---
# about a

a: 1
---
---
kind: List
items:
- b: 1

- c: 1
---
{"d": 1}

{"kind": "List", "items": [
  {"e": [1]},

  {"f": 1}]}
`
	var got [][2]int
	for _, document := range readStream(t, text) {
		got = append(got, [2]int{document.Number, document.Line})
	}
	if diff := cmp.Diff([][2]int{{1, 5}, {2, 10}, {2, 12}, {3, 14}, {4, 17}, {4, 19}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestReadStreamErrors(t *testing.T) {
	for name, test := range map[string]struct{ text, want string }{
		"first line":        {"a: b: hunter2", "line 3: invalid YAML: mapping values are not allowed"},
		"indentation":       {"a:\n    b: 1\n    c: 1\n  d: hunter2", "line 6: invalid YAML: did not find expected key"},
		"tab":               {"a:\n\tb: hunter2", "line 4: invalid YAML: found character that cannot start any token; indent with spaces"},
		"open quote":        {"a: 1\nb: \"hunter2\n", "line 4: invalid YAML: found unexpected end of stream"},
		"open bracket":      {"{a: 1,\n b: [hunter2}", "line 4: invalid YAML: did not find expected ',' or ']'"},
		"unknown alias":     {"a: 1\nb: *hunter2", "line 4: an alias names no anchor"},
		"alias of itself":   {"a: 1\nb: &hunter2 [*hunter2]", "line 4: an alias stands inside"},
		"template":          {"a: 1\nb: {{ hunter2 }}", "line 4: a key is a list or an object"},
		"null key":          {"a: 1\n~: hunter2", "line 4: a key is null"},
		"infinity":          {"a: 1\nb: .inf", "line 4: JSON has no infinity"},
		"wrong tag":         {"a: !!int hunter2", "line 3: a value in this document does not fit its !!tag"},
		"merge of a scalar": {"<<: hunter2", `line 3: the value of a "<<" key`},
		"control character": {"a: 1\nb: hunter2\x1b", "line 4: YAML allows no control characters"},
		"after a separator": {"--- hunter2", `line 3: only a comment may follow "---"`},
		"after the end":     {"a: 1\n...\nb: hunter2", "line 5: invalid YAML: did not find expected <document start>"},
		"outdented rest":    {"  a: 1\nb: hunter2", "line 4: invalid YAML: did not find expected <document start>"},
		"no separator":      {"kind: A\nmetadata: {}\nkind: B\nmetadata: {}", "line 5: a second object starts"},
		"directive":         {"%YAML 1.2\n---\na: 1", "line 3: kubectl reads no %YAML"},
		"a string":          {"\nhunter2", "line 4: found a string where an object"},
		"a list":            {`["hunter2"]`, "line 3: found a list where an object"},
		"an item":           {"kind: List\nitems:\n- hunter2", "line 5: found a string where an object"},
		"items":             {"kind: List\nitems: hunter2", "line 3: items is a string"},
		"JSON":              {"{\"a\": 1\n\"b\": \"hunter2\"}", "line 4: invalid JSON: unexpected character after object key:value pair"},
		"JSON cut short":    {"{\"a\":\n\"hunter2", "line 4: the JSON ends too soon"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := stream.ReadStream("first: 1\n---\n" + test.text)
			if err == nil || !strings.HasPrefix(err.Error(), "document 2, "+test.want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v, want document 2, %s, and no value", err, test.want)
			}
		})
	}
}

func TestReadAllGoesOnAfterAFault(t *testing.T) {
	documents, err := stream.ReadAll("a: 1\n---\nb: [\n---\nc: &c 1\nd: *c\n---\ntext\n---\nkind: List\nitems:\n- 1\n- e: 1\n")
	if diff := cmp.Diff("{\"a\":1}\n{\"c\":1,\"d\":1}\n{\"e\":1}", jsonLines(t, documents)); diff != "" {
		t.Error(diff)
	}
	var places []string
	for _, fault := range report.Faults(err) {
		place, _, _ := strings.Cut(fault.Message, ":")
		places = append(places, place)
	}
	if diff := cmp.Diff([]string{"document 2, line 3", "document 4, line 8", "document 5, line 12"}, places); diff != "" {
		t.Error(diff)
	}
}

func TestDocumentsKeepTheirOrder(t *testing.T) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "---\nnumber: %d\n", i+1)
	}
	documents := readStream(t, text.String())
	for i := range 1000 {
		if d := documents[i]; d.Object["number"] != int64(i+1) || d.Number != i+1 || d.Line != 2*(i+1) {
			t.Fatalf("document %d is %+v", i+1, d)
		}
	}
}

func TestReadObjectErrors(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\n---\nb: 2":               "2 documents where one is expected; the second starts at line 3",
		`{"a":1}{"b":2}`:                "manifest_bundle",
		"kind: List\nitems: [{a: 1}]":   "manifest_bundle",
		"# nothing\n---\n":              "no object",
		"a: 1\nb: caf\xe9":              "line 2: the text is not UTF-8",
		"a\x00:\x00 \x001\x00":          "line 1: the text is not UTF-8",
		"```yaml\na: 1\n```":            "remove the Markdown fence on line 1",
		"a:\u00a01\nb: 2":               "replace the no-break space on line 1",
		"{\"a\": 1,\n// why\n\"b\": 2}": "remove the // or /* comment on line 2",
		"a: 1\r---\rb: 2\r":             "LF or CRLF",
		"{\"a\":1}\n{\"b\":\n1 2}":      "document 2, line 3: invalid JSON",
	} {
		if _, err := stream.ReadObject(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func readStream(t *testing.T, text string) []stream.Document {
	t.Helper()
	documents, err := stream.ReadStream(text)
	if err != nil {
		t.Fatal(err)
	}
	return documents
}

func jsonLines(t *testing.T, documents []stream.Document) string {
	t.Helper()
	var lines []string
	for _, document := range documents {
		line, err := stream.EncodeJSON(document.Object)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestRespelledPlaces(t *testing.T) {
	for text, want := range map[string]string{
		"{a: 1.10, b: [1, 010, 1e3], c: {on: No}, d: True}":      "a b[1] b[2] c.true d",
		"{a: 1.1, b: -7, c: true, d: '1.10', e: ~, f: 1.10.0}":   "",
		"{a: &x {b: 0x1, c: 0x2}, d: {<<: *x, c: 3}, e: *x}":     "a.b a.c d.b e.b e.c",
		"kind: List\nitems: [{a: 1}, {b: 12345678901234567890}]": "b",
	} {
		documents, err := stream.ReadStream(text)
		var got []string
		for _, document := range documents {
			for _, path := range document.Respelled {
				got = append(got, path.String())
			}
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v, want %q", text, got, err, want)
		}
	}
}
