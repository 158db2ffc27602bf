package review

import (
	"strings"
	"testing"
)

func TestFields(t *testing.T) {
	long := strings.Repeat("a", longestValue)
	for _, test := range []struct{ before, after, want string }{
		{`a: {b.c/d: 1, e: x}`, `a: {b.c/d: "1", f: [true]}`, `a["b.c/d"]: 1 → "1"; a.e: - "x"; a.f: + [true]`},
		{`a: null`, ``, ``},
		{`a: 9007199254740992`, `a: 9007199254740993`, `a: 9007199254740992 → 9007199254740993`},
		{`l: [{name: a, v: 1}, {name: b}]`, `l: [{name: c}, {name: a, v: 2}]`, `l[a].v: 1 → 2; l[b]: removed; l[c]: + {name: "c"}`},
		{`l: [{name: a}, {name: b}]`, `l: [{name: b}, {name: a}]`, `l: the order changes`},
		{`l: [{name: a, mountPath: /x}, {name: a, mountPath: /y}]`, `l: [{name: a, mountPath: /y}]`, `l[/x]: removed`},
		{`l: [a, b, c]`, `l: [x, a, b, c]`, `l[0]: + "x"`},
		{`l: [a, b, c]`, `l: [a, x, c]`, `l[1]: "b" → "x"`},
		{`l: [a, b]`, `l: [b, a]`, `l: the order changes`},
		{`t: "a\n\nb\n\nc\n"`, `t: "a\nb\n\nc\n"`, `t, line 2: - ""`},
		{`t: ` + long + `x`, `t: ` + long + `y`, `t: …` + long[:lead] + `x" → …` + long[:lead] + `y"`},
		{``, `a: {b: ` + long[2:] + `, c: 1}`, `a.b: + "` + long[2:] + `"; a.c: + 1`},
		{`p: hush`, `p: "(sensitive value #1)"`, `p: (sensitive value) changes`},
		{`l: [hush]`, `l: [a, "(sensitive value #1)"]`, `l[0]: - (sensitive value); l[0]: + "a"; l[1]: + (sensitive value)`},
		{`p: "(sensitive value, changed outside Terraform)"`, `p: "(sensitive value #1)"`,
			`p: (sensitive value) was changed outside Terraform, and is put back`},
	} {
		if got := strings.Join(fieldsOf(objectOf(t, test.before), objectOf(t, test.after)), "; "); got != test.want {
			t.Errorf("from %s to %s:\ngot  %s\nwant %s", test.before, test.after, got, test.want)
		}
	}
}
