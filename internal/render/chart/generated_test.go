package chart

import (
	"encoding/base64"
	"fmt"
	"testing"
	"time"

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
		"abc":          read + configMap("a", `x: "db://{{ upper $w }}@host", plain: abc`),
		"must-be-this": read + `{{ if ne $w "must-be-this" }}{{ fail "no" }}{{ end }}` + configMap("a", `x: "db://{{ $w }}", plain: abc`),
		"unread":       configMap("a", `x: "{{ sha256sum "password" | trunc 20 }}", plain: abc`) + configMap(`a-{{ sha1sum "x" }}`, ""),
	} {
		s := newScene(t, files{"templates/a.yaml": template})
		s.live = []tree.Object{liveSecret("theirs", word)}
		if render := s.render(Install); s.object("a").Masked().String() != (tree.Paths{tree.At("data", "x")}).String() || render.Unnamed {
			t.Errorf("%s: got %+v", word, render)
		}
	}
}

func TestDrawsAreReadBack(t *testing.T) {
	s := newScene(t, files{"templates/a.yaml": `{{ $key := genPrivateKey "ecdsa" }}{{ $own := genSelfSignedCertWithKey "a" nil nil 9 $key }}` +
		secret("a", `word: {{ randAlpha 9 }}, twice: {{ randAlpha 9 | b64enc }}, cert: {{ quote $own.Cert }}, key: {{ quote $own.Key }}, `+
			`part: x{{ randAlpha 9 }}, keyless: {{ (genCAWithKey "a" 9 (genPrivateKey "ecdsa")).Cert | quote }}`)})
	s.render(Install)
	before := s.object("a").Manifest
	s.live, s.last = []tree.Object{tree.Copy(before)}, &Render{Revision: 1}
	tree.At("metadata", "namespace").Set(s.live[0], "ns")
	s.render(Succession)
	s.render(Upgrade)
	if changed := tree.Paths(differences(before, s.object("a").Manifest)).String(); changed != "stringData.keyless, stringData.part" {
		t.Errorf("changed are %s", changed)
	}
}

func TestDrawnNameIsKnownOnceItIsStored(t *testing.T) {
	s := newScene(t, files{"templates/a.yaml": configMap("a-{{ randAlpha 9 | lower }}", "")})
	if first, second := s.render(Install), s.render(Upgrade); !first.Unnamed || second.Unnamed {
		t.Errorf("unnamed: %t, then %t", first.Unnamed, second.Unnamed)
	}
}
