package chart

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/place"
	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/tree"
)

// idioms are the ways in which charts make a password.
var idioms = []string{
	`randAlphaNum 16`, `randAlpha 14 | lower`, `uuidv4 | replace "-" ""`, `randAlphaNum 20 | sha256sum | trunc 18`,
	`print (randAlpha 7) (randNumeric 6)`, `randAlphaNum 15 | b64enc`, `print (randAlpha 8) (randAlpha 8) | sha1sum`,
	`print (randAlpha 9) (randNumeric 6) | shuffle`, `print (randAlpha 5) (randAlpha 13) | b64enc`, `tpl "{{ randAlpha 19 }}" $`,
}

// A layout puts one password for each user into objects. PART is its name, USERS ranges over the users, and
// WORD is the password of the current one.
type layout struct {
	template string
	// pattern finds the passwords of USER in the text of the objects.
	pattern string
	// isSecret means that another idiom needs consent.
	isSecret bool
}

const (
	secretHead = "\n---\napiVersion: v1\nkind: Secret\n"
	fileHead   = secretHead + "metadata: {name: PART}\nstringData:\n  file: |\n    host: {{ $.Values.host }}"
	podHead    = "\n---\napiVersion: v1\nkind: Pod\nmetadata: {name: PART}\nspec:\n  containers:\n  - name: web\n"
	ownSecret  = secretHead + "metadata: {name: PART-{{ . }}}\nstringData: {word: \"WORD\"}\n"
	inOwn      = `name: PART-USER\n(?:.*\n)?word: (\S+)`
)

var layouts = []layout{
	{"USERS" + ownSecret + "{{ end }}", inOwn, true},
	{"USERS" + strings.Replace(ownSecret, "{{ . }}}", "{{ . }}, annotations: {helm.sh/hook: pre-upgrade}}", 1) + "{{ end }}", inOwn, true},
	{`USERS{{ $old := lookup "v1" "Secret" "ns" (print "PART-" .) }}` +
		strings.Replace(ownSecret, "WORD", "{{ if $old }}{{ b64dec $old.data.word }}{{ else }}WORD{{ end }}", 1) + "{{ end }}", inOwn, true},
	{`{{ $all := "" }}USERS{{ $w := IDIOM }}{{ $all = print $all $w "\n" }}` + strings.Replace(ownSecret, "WORD", "{{ $w }}", 1) +
		"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: PART-{{ . }}}, data: {url: 'PART/{{ . }}:{{ $w }}@{{ $.Values.host }}'}}\n{{ end }}" +
		"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: PART, annotations: {sum: x{{ sha256sum $all }} }}}\n", inOwn + `|PART/USER:(\S+)@`, true},
	{secretHead + "metadata: {name: PART}\ndata:USERS\n  PART-{{ . }}: {{ IDIOM | b64enc }}{{ end }}\n", `PART-USER: (\S+)`, true},
	{fileHead + "USERS\n    PART {{ . }} WORD{{ end }}\n", `PART USER (\S+)`, true},
	{fileHead + "USERS\n    [PART.{{ . }}]\n    server = {{ $.Values.host }}\n    password = WORD{{ end }}\n", `\[PART.USER\]\n.*\npassword = (\S+)`, true},
	{fileHead + "\n    users:USERS\n    - password: WORD\n      user: PART.{{ . }}{{ end }}\n", `password: (\S+)\n +user: PART.USER`, true},
	{fileHead + "USERS\n    user = PART.{{ . }}\n    server = {{ $.Values.host }}\n    password = WORD{{ end }}\n", `user = PART.USER\n.*\npassword = (\S+)`, true},
	{fileHead + "USERS\n    password = WORD\n    user = PART.{{ . }}{{ end }}\n", `password = (\S+)\nuser = PART.USER`, true},
	{fileHead + "USERS\n    [[users]]\n    name = 'PART.{{ . }}'\n    password = 'WORD'{{ end }}\n", `'PART.USER'\npassword = '(\S+)'`, true},
	{fileHead + "USERS\n    {\n      \"password\": \"WORD\",\n      \"user\": \"PART.{{ . }}\"\n    },{{ end }}\n", `"(\S+)",\n +"user": "PART.USER`, true},
	{podHead + "    args:USERS\n    - --PART-{{ . }}\n    - \"WORD\"{{ end }}\n", `--PART-USER\n\S+ (\S+)`, false},
	{podHead + "    env:{{ if $.Values.debug }}\n    - {name: DEBUG, value: x{{ randAlpha 9 }} }{{ end }}USERS\n    - {name: PART-{{ . }}, value: \"WORD\"}{{ end }}\n",
		`name: PART-USER\nvalue: (\S+)`, false},
	{podHead + "    args:USERS\n    - --PART-{{ . }}=WORD{{ end }}\n", `--PART-USER=(\S+)`, false},
}

// A model is a chart and its values.
type model struct {
	parts []part
	users []string
	host  string
	debug bool
	// names counts those that have been given out.
	names int
}

type part struct {
	name, file, idiom string
	layout
}

func (m *model) newName(prefix string) string {
	m.names++
	return fmt.Sprintf("%s%dx", prefix, m.names)
}

var templateFiles = []string{"templates/a.yaml", "templates/z.yaml", "charts/sub/templates/a.yaml"}

func insert[T any](t *rapid.T, list []T, item T) []T {
	return slices.Insert(slices.Clone(list), rapid.IntRange(0, len(list)).Draw(t, "position"), item)
}

func (m *model) addPart(t *rapid.T) {
	m.parts = insert(t, m.parts, part{m.newName("part"), rapid.SampledFrom(templateFiles).Draw(t, "file"),
		rapid.SampledFrom(idioms).Draw(t, "idiom"), rapid.SampledFrom(layouts).Draw(t, "layout")})
}

// edit reports whether it may call for consent even though the draws are at hand.
func (m *model) edit(t *rapid.T) (mayLose bool) {
	p, user := &m.parts[rapid.IntRange(0, len(m.parts)-1).Draw(t, "part")], rapid.IntRange(0, len(m.users)-1).Draw(t, "user")
	switch edit := rapid.SampledFrom([]string{"part", "user", "leave", "replace", "order", "host", "debug", "move", "idiom"}).Draw(t, "edit"); edit {
	case "part":
		m.addPart(t)
	case "user":
		m.users = insert(t, m.users, m.newName("user"))
	case "leave":
		if len(m.users) > 1 {
			m.users = slices.Delete(m.users, user, user+1)
		}
	case "replace":
		m.users[user] = m.newName("user")
		return true
	case "order":
		m.users, m.parts = rapid.Permutation(m.users).Draw(t, "users"), rapid.Permutation(m.parts).Draw(t, "parts")
	case "host":
		m.host = m.newName("host")
	case "debug":
		m.debug = !m.debug
	case "move":
		p.file = rapid.SampledFrom(templateFiles).Draw(t, "file")
	case "idiom":
		if p.isSecret {
			m.names++
			p.idiom = fmt.Sprintf("randAlphaNum %d", 50+m.names)
		}
		return true
	}
	return false
}

func (m *model) writeTo(s *scene) {
	chart := files{"charts/sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}"}
	for _, file := range templateFiles {
		chart[file] = "{{ if .Values.debug }}{{ $unused := randAlphaNum 16 }}{{ end }}"
	}
	for _, p := range m.parts {
		chart[p.file] += strings.NewReplacer("PART", p.name, "USERS", "{{ range $.Values.users }}", "WORD", "{{ "+p.idiom+" }}", "IDIOM", p.idiom).Replace(p.template)
	}
	s.write(chart)
	values := tree.Object{"users": m.users, "host": m.host, "debug": m.debug}
	s.release.Values = []any{values, tree.Object{"sub": values}}
}

// textsOf returns the fields of a render as lines, and those that a plan would show.
func textsOf(render *Render) (all, shown string) {
	for _, o := range render.Objects {
		all += "name: " + kinds.RefOf(o.Manifest).Name + "\n"
		for _, path := range tree.Find(o.Manifest, tree.IsScalar) {
			value := place.Stored(o.Manifest, path)
			if kinds.RefOf(o.Manifest).Kind == "Secret" && place.StoredPath(o.Manifest, path)[0] == tree.Key("data") {
				value = place.Readings(value)[1]
			}
			if !o.Masked().Cover(path) {
				shown += value
			}
			if path[0] != tree.Key("metadata") && len(path) > 1 {
				all += fmt.Sprintf("%s: %s\n", path[len(path)-1:], value)
			}
		}
	}
	return all, shown
}

// passwords returns that of each part and user, and fails if its copies differ or a plan would show one.
func (m *model) passwords(t *rapid.T, render *Render) map[string]string {
	text, shown := textsOf(render)
	passwords := map[string]string{}
	for _, p := range m.parts {
		for _, user := range m.users {
			var copies []string
			for _, match := range regexp.MustCompile(strings.NewReplacer("PART", p.name, "USER", user).Replace(p.pattern)).FindAllStringSubmatch(text, -1) {
				copies = append(copies, strings.Join(match[1:], ""))
			}
			if len(slices.Compact(copies)) != 1 || strings.Contains(shown, copies[0]) {
				t.Fatalf("%s of %s has %q in\n%s\nand a plan shows %s", user, p.name, copies, text, shown)
			}
			passwords[p.name+"/"+user] = copies[0]
		}
	}
	return passwords
}

// No generated value changes without consent, moves, or is shared by places that a fresh render keeps apart.
func TestPasswordsStayInTheirPlaces(t *testing.T) {
	base := newScene(t, nil)
	proptest.Check(t, 60, func(t *rapid.T) {
		s, m := *base, &model{users: []string{"firstx"}, host: "one"}
		must(0, os.RemoveAll(filepath.Join(s.release.Source.Name, "templates")))
		m.addPart(t)
		m.addPart(t)
		var before map[string]string
		owners, hasDraws := map[string]string{}, true
		for step := range 6 {
			mayLose := step > 0 && m.edit(t)
			if step > 0 && rapid.IntRange(0, 7).Draw(t, "lost") == 7 {
				s.last, hasDraws = nil, false
			}
			m.writeTo(&s)
			render, err := s.try(Upgrade)
			if err != nil || len(render.Losses) > 0 && hasDraws && !mayLose || render.Unmarked {
				t.Fatalf("got %v and %+v", err, render)
			}
			after := m.passwords(t, render)
			if len(render.Losses) > 0 {
				// The user consents.
				before = nil
			}
			comparePasswords(t, before, after, owners)
			s.last, before = must(Unpack(render.Pack())), after
			s.apply()
		}
	})
}

// comparePasswords notes in owners whose each password is.
func comparePasswords(t *rapid.T, before, after, owners map[string]string) {
	for _, whose := range slices.Sorted(maps.Keys(after)) {
		if owner := owners[after[whose]]; owner != "" && owner != whose {
			t.Fatalf("%s has got the password of %s", whose, owner)
		}
		if old := before[whose]; old != "" && old != after[whose] {
			t.Fatalf("the password of %s has changed from %s to %s without consent", whose, old, after[whose])
		}
		owners[after[whose]] = whose
	}
}
