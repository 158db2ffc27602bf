package chart

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

func TestEveryDrawIsMarkedAndStays(t *testing.T) {
	expressions := []string{
		"randAlphaNum 1", "randAlpha 9 | lower | trunc 1", "randAscii 9", "randNumeric 1", "randBytes 1", "randInt 0 2", "uuidv4",
		`shuffle "ab"`, `bcrypt "a"`, `htpasswd "a" (randAlpha 9)`, `encryptAES "a" "b"`, `genPrivateKey "ed25519"`,
		`(genSignedCert "a" nil (list "a") 9 (genCA "a" 9)).Cert`, `(genSelfSignedCertWithKey "a" nil nil 9 (genPrivateKey "ecdsa")).Key`,
		`tpl "{{ randAlpha 9 }}" .`, `include "shop/templates/b.yaml" . | sha256sum | trunc 3`,
	}
	data := "plain: {{ keys (dict `c` 1 `a` 1 `b` 1) | join `` }}"
	for i, expression := range expressions {
		data += fmt.Sprintf(", k%d: {{ %s | toJson }}", i, expression)
	}
	s := newScene(t, files{"templates/a.yaml": configMap("a", data), "templates/b.yaml": secret("b", "word: x{{ randAlpha 9 }}")})
	s.render(Install)
	before := s.object("a")
	if len(before.Generated) != len(expressions) || s.value("a", "data.plain") != "abc" {
		t.Errorf("marked are %s of %v", before.Masked(), before.Manifest)
	}
	if s.render(Upgrade); !tree.Equal(before.Manifest, s.object("a").Manifest) {
		t.Errorf("the upgrade turned %v into %v", before.Manifest, s.object("a").Manifest)
	}
}

func liveSecret(name, word string) tree.Object {
	return tree.Object{
		"apiVersion": "v1", "kind": "Secret", "metadata": tree.Object{"name": name, "namespace": "ns"},
		"data": tree.Object{"word": base64.StdEncoding.EncodeToString([]byte(word))},
	}
}

func TestDrawsKeepTheirPlaces(t *testing.T) {
	const drawn = `word: "{{ randAlpha 9 }}"`
	const lookedUp = `word: "{{ with lookup "v1" "Secret" "ns" "a" }}{{ b64dec .data.word }}{{ else }}{{ randAlpha 9 }}{{ end }}"`
	shared := `{{ $w := randAlpha 9 }}` + secret("a", `word: "{{ $w }}"`) + secret("b", drawn) + configMap("c", drawn)
	rest := secret("b", drawn) + configMap("c", drawn)
	for name, next := range map[string]files{
		"one is skipped after a lookup": {"templates/a.yaml": secret("a", lookedUp) + secret("new", drawn) + rest},
		"one is added in front":         {"templates/a.yaml": secret("new", drawn) + shared},
		"one gets a further key":        {"templates/a.yaml": shared + secret("new", drawn+`, url: "db://{{ $w }}"`)},
		"the file is renamed":           {"templates/a.yaml": secret("new", drawn), "templates/z.yaml": shared},
	} {
		s := newScene(t, files{"templates/a.yaml": shared})
		words := func() [3]string {
			return [3]string{s.value("a", "stringData.word"), s.value("b", "stringData.word"), s.value("c", "data.word")}
		}
		s.render(Install)
		before := words()
		s.live = []tree.Object{liveSecret("a", before[0])}
		s.write(next)
		s.render(Upgrade)
		if added := s.value("new", "stringData.word"); words() != before || added == before[0] || added == before[1] || added == before[2] {
			t.Errorf("%s: %v became %v, and the new one is %s", name, before, words(), added)
		}
	}
}

func TestWhatIsDrawnAnew(t *testing.T) {
	s := newScene(t, files{"templates/a.yaml": `{{ $key := genPrivateKey "ecdsa" }}` +
		configMap("a", `expired: {{ (genCAWithKey "a" -1 $key).Cert | quote }}, valid: {{ (genCAWithKey "a" 40 $key).Cert | quote }}, `+
			`time: "{{ now.UnixNano }}", day: "{{ now | date "Mon" }}"`) +
		"---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {metadata: {annotations: {roll: x, " +
		`rollme: "{{ randAlphaNum 9 }}"}}}}}`})
	facts := func() [4]string {
		return [4]string{s.value("a", "data.valid"), s.value("a", "data.expired"), s.value("a", "data.time"),
			s.value("web", "spec.template.metadata.annotations.rollme")}
	}
	s.render(Install)
	before := facts()
	if s.render(Repair); facts() != before {
		t.Errorf("a repair turned %v into %v", before, facts())
	}
	s.render(Upgrade)
	for i, after := range facts() {
		if (after == before[i]) != (i == 0) {
			t.Errorf("fact %d: %s, then %s", i, before[i], after)
		}
	}
	if timed := tree.Paths(s.object("a").Timed); len(timed) != 2 || !timed.Contain(tree.At("data", "day")) {
		t.Errorf("timed are %s", timed)
	}
	if now, soon := s.last.Expiring(time.Now()), s.last.Expiring(time.Now().AddDate(0, 0, 20)); len(now) != 1 || len(soon) != 2 {
		t.Errorf("the warnings are %v, and then %v", now, soon)
	}
}

func TestSecretsAndChecksumsAreMarked(t *testing.T) {
	const read = `{{ $w := (lookup "v1" "Secret" "ns" "theirs").data.word | b64dec }}`
	for word, template := range map[string]string{
		"abc":                                   read + configMap("a", `x: "db://{{ upper $w }}@host", plain: abc`),
		"must-be-this":                          read + `{{ if ne $w "must-be-this" }}{{ fail "no" }}{{ end }}` + configMap("a", `x: "db://{{ $w }}", plain: abc`),
		`{"user":"app","pass":"correct-horse"}`: read + configMap("a", `x: "db://{{ (fromJson $w).pass | required "none" }}", plain: abc`),
		"no time":                               configMap("a", `x: "{{ date "2006" .Release.Time }}", plain: "{{ date "2006" 0 }}"`),
		"derived":                               configMap("a", `x: {{ derivePassword 1 "pin" "master" "me" "site" | quote }}, plain: abc`),
		"decrypted":                             configMap("a", `x: {{ decryptAES "secretkey" "30tEfhuJSVRhpG97XCuWgz2okj7L8vQ1s6V9zVUPeDQ=" }}, plain: abc`),
		"unread":                                configMap("a", `x: "{{ sha256sum "password" | trunc 20 }}", plain: abc`) + configMap(`a-{{ sha1sum "x" }}`, ""),
	} {
		s := newScene(t, files{"templates/a.yaml": template})
		s.live = []tree.Object{liveSecret("theirs", word)}
		if render := s.render(Install); s.object("a").Masked().String() != (tree.Paths{tree.At("data", "x")}).String() || render.Unnamed {
			t.Errorf("%s: got %+v", word, render)
		}
	}
}

// TestWhatStaysAndWhatIsLost edits a template. It does so with the draws at hand, after a takeover, and after lost state.
func TestWhatStaysAndWhatIsLost(t *testing.T) {
	const word, signed = `{{ $w := randAlphaNum 16 }}`, `{{ $ca := genCA "ca" 9 }}{{ $c := genSignedCert "a" nil (list "NAME") 9 $ca }}`
	certificates := signed + secret("a", `ca: {{ quote $ca.Cert }}, cert: {{ quote $c.Cert }}, key: {{ quote $c.Key }}`)
	for name, test := range map[string]struct {
		template, from, to string
		// with and without are the fields that change where the draws are at hand and where they are not.
		// An exclamation mark is a loss, and the other fields then do not count.
		with, without string
	}{
		"other text in a line": {secret("a", `url: "db://{{ randAlpha 9 }}@HOST"`), "HOST", "b", "!a.url", "!a.url"},
		"another line":         {secret("a", `ini: "HOST\nkey={{ randAlpha 9 | lower }}"`), "HOST", "b", "a.ini", "!a.ini"},
		"a user is named":      {secret("a", `ini: "HOST\npassword={{ randAlpha 9 }}"`), "HOST", "user=b", "a.ini", "!a.ini"},
		"another user":         {secret("a", `ini: "user=NAME\npassword={{ randAlpha 9 }}"`), "NAME", "b", "!a.ini", "!a.ini"},
		"a key of no user":     {secret("a", `ini: "user=NAME\ncookie_key={{ randAlpha 9 }}"`), "NAME", "b", "a.ini", "!a.ini"},
		"a file that is looked up grows": {`{{ $f := dig "data" "file" "" (lookup "v1" "Secret" "ns" "a") | b64dec }}{{ range list "a" }}` +
			`{{ if not (contains (print . ":") $f) }}{{ $f = printf "%s%s:%s\n" $f . (randAlpha 9 | lower) }}{{ end }}{{ end }}` +
			secret("a", "file: {{ quote $f }}"), `list "a"`, `list "a" "b"`, "a.file", "a.file"},
		"another length": {secret("a", `word: {{ randAlpha 9 }}`), "9", "10", "!a.word", "!a.word"},
		"a line with a value of its own elsewhere": {
			word + secret("a", `word: {{ $w }}`) + configMap("b", `url: "db://{{ $w }}@HOST"`), "HOST", "b", "b.url", "b.url"},
		"a cut value in two fields": {
			word + secret("a", `word: x{{ trunc 9 $w }}`) + configMap("b", `sum: x{{ sha1sum $w }}, host: HOST`), "HOST", "b", "b.host", "b.host"},
		"a further field for a cut value": {
			word + secret("a", `word: x{{ trunc 9 $w }}, NEW: b`), "NEW: b", "new: y{{ $w }}", "a.NEW a.new", "!a.word"},
		"two keys stop sharing":   {word + secret("a", `one: {{ $w }}, two: {{ $w }}`), "two: {{ $w", "two: {{ randAlphaNum 16", "!a.two", ""},
		"two keys begin to share": {word + secret("a", `one: {{ $w }}, two: {{ randAlphaNum 16 }}`), "two: {{ randAlphaNum 16", "two: {{ $w", "!a.two", "!a.two"},
		"a sum of two numbers":    {secret("a", `sum: "{{ add (randInt 1000000 2000000) (randInt 1000000 2000000) }}", host: HOST`), "HOST", "b", "a.host", "a.host"},
		"a draw decides on others": {secret("a", `word: x{{ if eq (randInt 0 2) 0 }}{{ randAlpha 9 }}{{ else }}{{ randNumeric 9 }}{{ end }}, host: HOST`),
			"HOST", "b", "a.host", "a.host"},
		"the chart refuses stand-ins": {word + `{{ $v := randAlphaNum 16 }}{{ if eq $v $w }}{{ fail "alike" }}{{ end }}` +
			secret("a", `one: {{ $w }}, two: {{ $v }}, host: HOST`), "HOST", "b", "a.host", "a.host"},
		"a hash stays":               {secret("a", `hash: {{ htpasswd "me" "word" }}, cut: {{ htpasswd "" "a" | trimPrefix ":" }}, aes: {{ encryptAES "k" "t" }}, host: HOST`), "HOST", "b", "a.host", "a.host"},
		"a hash of another password": {secret("a", `hash: "me {{ bcrypt "WORD" }}"`), "WORD", "b", "a.hash", "a.hash"},
		"a hash of a hidden draw":    {secret("a", `hash: {{ htpasswd "me" (randAlpha 9) }}, host: HOST`), "HOST", "b", "a.host", "a.host"},
		"certificates stay":          {certificates + configMap("b", "host: HOST"), "HOST", "b", "b.host", "b.host"},
		"a further copy of a CA":     {certificates + configMap("b", "NEW: b"), "NEW: b", "NEW: {{ b64enc $ca.Cert }}", "b.NEW", "b.NEW"},
		"a CA's key is shown":        {certificates + configMap("b", "NEW: b"), "NEW: b", "NEW: {{ b64enc $ca.Key }}", "b.NEW", "!a.ca !a.cert !a.key !b.NEW"},
		"other names":                {certificates, "NAME", "b", "a.cert a.key", "a.ca a.cert a.key"},
		"other days":                 {certificates, ") 9", ") 10", "!a.cert !a.key", ""},
	} {
		t.Run(name, func(t *testing.T) {
			first := newScene(t, files{"templates/a.yaml": test.template})
			first.render(Install)
			first.apply()
			first.write(files{"templates/a.yaml": strings.Replace(test.template, test.from, test.to, 1)})
			for history, want := range map[string]string{"draws": test.with, "record": test.without, "lost": test.without} {
				s := *first
				if s.last = must(Unpack(first.last.Pack())); history == "record" {
					s.asRecord()
				} else if history == "lost" {
					s.last = nil
				}
				if got := changesOf(first.last, s.render(Upgrade)); got != want {
					t.Errorf("%s: got %q, want %q", history, got, want)
				}
				s.apply()
				if settled := s.last; changesOf(settled, s.render(Upgrade)) != "" {
					t.Errorf("%s: the next upgrade changes %s", history, changesOf(settled, s.last))
				}
			}
		})
	}
}

// changesOf names the losses of a render of Secrets and ConfigMaps, or else the keys that it changes.
func changesOf(before, after *Render) string {
	var changed []string
	for _, loss := range after.Losses {
		changed = append(changed, "!"+loss.Ref.Name+strings.TrimPrefix(loss.Path, "data"))
	}
	for i, o := range after.Objects {
		for _, part := range []tree.Path{{tree.Key("data"), tree.Every{}}, {tree.Key("stringData"), tree.Every{}}} {
			for _, key := range append(part.Expand(o.Manifest), part.Expand(before.Objects[i].Manifest)...) {
				if after.Losses == nil && !tree.Equal(key.Get(o.Manifest), key.Get(before.Objects[i].Manifest)) {
					changed = append(changed, kinds.RefOf(o.Manifest).Name+"."+key[1:].String())
				}
			}
		}
	}
	slices.Sort(changed)
	return strings.Join(slices.Compact(changed), " ")
}

func TestRecordStandsIfTheChartRendersItsObjects(t *testing.T) {
	const own = `(lookup "v1" "Secret" "ns" "a")`
	s := newScene(t, files{
		"values.yaml":      "{mode: old, word: one}",
		"templates/a.yaml": secret("a", `word: {{ dig "data" "word" (randAlpha 9 | b64enc) `+own+` | b64dec }}, hash: {{ bcrypt .Values.word }}`),
		"templates/b.yaml": configMap("b-{{ randAlpha 5 | lower }}", `time: "{{ now.UnixNano }}", mode: "{{ .Values.mode }} {{ randAlpha 9 }}"`) +
			`{{ if not ` + own + ` }}` + configMap("first", "") + "{{ end }}" +
			"---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {metadata: {annotations: {" +
			`roll: {{ randAlpha 9 }}, sum: x{{ include "shop/templates/a.yaml" . | sha256sum }} }}}}}`,
	})
	s.render(Install)
	s.apply()
	tree.At("data", "word").Set(s.live[0], base64.StdEncoding.EncodeToString([]byte("rotated12")))
	s.asRecord()
	record := s.last
	for values, want := range map[string]bool{"": true, "mode: new": false, "word: two": false} {
		s.last, s.release.Values = record, values
		if render := s.render(Takeover); render.Stands != want || s.value("a", "stringData.word") != "rotated12" || render.Unnamed && want {
			t.Errorf("%q: got %+v", values, render)
		}
	}
}

// Helm 3 cuts the white space off the end of each document, and records a hook with no line break at all.
func TestRecordOfHelm3Stands(t *testing.T) {
	const (
		head     = "apiVersion: v1\nkind: ConfigMap\n"
		settings = head + "metadata: {name: a}\ndata:\n  file: |+\n    mode"
		hook     = head + "metadata: {name: b, annotations: {helm.sh/hook: pre-upgrade}}\ndata:\n  script: |\n    run"
	)
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	must(0, json.NewEncoder(compressor).Encode(tree.Object{
		"version": 2, "chart": tree.Object{"metadata": tree.Object{"name": "shop"}},
		"manifest": "---\n" + settings + "\n", "hooks": []any{tree.Object{"path": "b.yaml", "manifest": hook}},
	}))
	must(0, compressor.Close())
	for edit, want := range map[string]bool{"": true, "s": false} {
		s := newScene(t, files{"templates/a.yaml": settings + edit + "\n\n", "templates/b.yaml": hook + "\n"})
		s.last = must(Records{Namespace: "ns"}.decode(base64.StdEncoding.EncodeToString(packed.Bytes())))
		if render := s.render(Takeover); render.Stands != want || want && s.value("a", "data.file") != "mode\n" {
			t.Errorf("%q: got %+v", edit, render)
		}
	}
}

func TestDrawnNameIsKnownOnceItIsStored(t *testing.T) {
	s := newScene(t, files{"templates/a.yaml": configMap("a-{{ randAlpha 9 | lower }}", "")})
	if first, second := s.render(Install), s.render(Upgrade); !first.Unnamed || second.Unnamed {
		t.Errorf("unnamed: %t, then %t", first.Unnamed, second.Unnamed)
	}
}
