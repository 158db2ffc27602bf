package review

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/bundle/outline"
)

func contentOf(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestLayout(t *testing.T) {
	got, _, _ := reviewed(planOf(t, strings.Split(contentOf(t, "testdata/upgrade.txt"), "\n\n")...))
	if diff := cmp.Diff(contentOf(t, "testdata/upgrade.md"), got); diff != "" {
		t.Errorf("%s\nin\n%s", diff, got)
	}
}

func TestSettingOutlineChangesNoObject(t *testing.T) {
	entry := objectOf(t, "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, text: "+
		strings.Repeat("a", 5000)+", spec: {versions: [{schema: {openAPIV3Schema: {type: object}}}]}")
	got, _, _ := reviewed(planOf(t, aBundle+"actions: [update], before: {outline: null, objects: {a: "+jsonOf(t, entry)+
		"}}, after: {outline: true, objects: {a: "+jsonOf(t, outline.Of(entry))+"}}"))
	if !strings.Contains(got, "no changes") || !strings.Contains(got, "has a new value for outline") {
		t.Error(got)
	}
}

func TestNamesAndValuesStayText(t *testing.T) {
	const attack = `"a\n` + "```" + `\n@all <b>|\r\e[2J\u202e"`
	side := func(v string) string {
		return "{objects: {" + attack + ": {" + attack + ": [{name: " + attack + ", v: " + v + "}]}}}"
	}
	got, _, _ := reviewed(planOf(t,
		"type: kubernetes_bundle, address: "+attack+", actions: [update], before: "+side("1")+", after: "+side(attack)))
	want := "**Kubernetes objects: 1 to update**\n\n````diff\n# "
	if !strings.HasPrefix(got, want) || !strings.HasSuffix(got, "\n````\n") || strings.Count(got, "\n") != 7 ||
		strings.ContainsAny(got, "\r\x1b\u202e") {
		t.Errorf("got %q", got)
	}
}

func TestLimits(t *testing.T) {
	var before, after, fields strings.Builder
	for i := range 30 {
		fmt.Fprintf(&fields, "f%d: NAME, ", i)
	}
	for i := range 20 {
		name := fmt.Sprint("n", i)
		fmt.Fprintf(&before, "old%d: {}, kept%d: {}, ", i, i)
		fmt.Fprintf(&after, "new%d: {}, kept%d: {%s}, ", i, i, strings.ReplaceAll(fields.String(), "NAME", name))
	}
	plan := planOf(t, aBundle+"actions: [update], before: {objects: {"+before.String()+"}}, after: {objects: {"+after.String()+"}}")
	for _, test := range []struct {
		args, leftOut     string
		characters, lines int
	}{
		{"--limit=0", "", defaultLimit, 700},
		{"--limit=60000", "", defaultLimit, 700},
		{"-", "Left out: 500 changed fields.", defaultLimit, defaultLines},
		{"--limit=1000", "Left out: 17 to update, 20 to create, 81 changed fields.", 1000, 45},
		{"--limit=10", "Left out: 20 to update, 20 to create.", 700, 30},
	} {
		got, _, _ := reviewed(plan, test.args)
		if utf8.RuneCountInString(got) > test.characters || strings.Count(got, "\n") > test.lines ||
			strings.Count(got, "- delete") != 20 ||
			!strings.Contains(got, test.leftOut) || strings.Contains(got, "Left out") != (test.leftOut != "") {
			t.Errorf("%s gave\n%s", test.args, got)
		}
	}
}
