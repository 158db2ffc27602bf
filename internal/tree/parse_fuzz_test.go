package tree

import (
	"slices"
	"testing"
)

func FuzzParsePath(f *testing.F) {
	for _, seed := range []string{
		"spec.ports[0].port", "spec.ports.0.port", "spec.containers[*].image", `data["ca.crt"]`, `["a b"].c`, "[0][1]",
		`a["\"\\\n\u00e9"]`, `a["$${b}%%{c}"]`, `a["${b}"]`, `a[""]`, `a["0"]`, "a-b.c_d", "a . b # c", "größe",
		"", ".", "a..b", "a[", "a[-1]", "a[1.5]", "a[1e3]", "a[99999999999999999999]", "a[1e999999999]", "a.*.b", "\xff",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := ParsePath(text)
		if err != nil {
			return
		}
		if again, err := ParsePath(path.String()); err != nil || len(path) == 0 || !slices.Equal(again, path) {
			t.Errorf("%q is read as %#v and written as %s, which is read as %#v, %v", text, path, path, again, err)
		}
	})
}
