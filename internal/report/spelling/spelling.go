// Package spelling knows the forms in which a secret can stand inside another text, and finds them.
package spelling

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const (
	// Shortest is the length below which a text occurs by chance almost anywhere.
	Shortest = 4
	// Distinctive is the length from which it hardly does.
	Distinctive = 8
)

var yamlComment = regexp.MustCompile(`[ \t]#.*`)

// Readings returns the values that a secret may have become on its way into an object: itself
// without the white space around it, what is left of it before a YAML comment, and what its base64 holds.
func Readings(secret string) []string {
	readings := []string{secret}
	if decoded, err := base64.StdEncoding.DecodeString(secret); err == nil && utf8.Valid(decoded) {
		readings = append(readings, string(decoded))
	}
	for _, reading := range slices.Clone(readings) {
		trimmed := strings.TrimSpace(reading)
		if readings = append(readings, trimmed); !strings.Contains(trimmed, "\n") {
			readings = append(readings, strings.TrimSpace(yamlComment.ReplaceAllString(trimmed, "")))
		}
	}
	return distinct(readings)
}

// Lines returns the lines that give a part of a secret away.
func Lines(secret string) []string {
	var lines []string
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) >= Distinctive {
			lines = append(lines, line)
		}
	}
	return lines
}

// Of returns a secret as Terraform's functions, a server or a webhook may write it.
// It leaves out what differs only in ways that a [Finder] overlooks.
func Of(secret string) []string {
	encoded := encode([]byte(secret))
	all := slices.Concat(digests([]byte(secret)), []string{
		strings.ToUpper(secret), strings.ToLower(secret), encoded, url.QueryEscape(encoded),
		strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%#v", []byte(secret)), "[]byte{"), "}"),
	})
	for _, escaped := range Escaped(secret) {
		all = append(append(all, escaped), withinBase64(escaped)...)
	}
	return distinct(all)
}

// Telltales is [Of] for one who only asks whether a text holds a secret. It spells just the start
// of a long one, such as a key store, whose spellings would take many times its size.
func Telltales(secret string) []string {
	end := 1 << 10
	if len(secret) <= end {
		return Of(secret)
	}
	for end < len(secret) && !utf8.RuneStart(secret[end]) {
		end++
	}
	return append(Of(secret[:end]), digests([]byte(secret))...)
}

// Escaped returns a secret as it is, and as it stands in a URL or between the quotes of JSON, YAML or Go.
func Escaped(secret string) []string {
	inJSON, _ := json.Marshal(secret) //nolint:errchkjson // A string always encodes.
	unquote := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	inQuery := url.QueryEscape(secret)
	return distinct([]string{
		secret, inQuery, strings.ReplaceAll(inQuery, "+", "%20"), url.PathEscape(secret),
		unquote(string(inJSON)), unquote(strconv.Quote(secret)), unquote(strconv.QuoteToASCII(secret)),
		inYAML(secret), strings.ReplaceAll(secret, "'", "''"),
	})
}

// inYAML has the escapes of yamlencode, which are libyaml's. It returns "" for what YAML holds only as binary.
func inYAML(secret string) string {
	quoted, err := yaml.Marshal(&yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: secret})
	if err != nil || !utf8.ValidString(secret) {
		return ""
	}
	return strings.TrimSuffix(strings.TrimPrefix(string(quoted), `"`), "\"\n")
}

// withinBase64 returns, for each of the three alignments that a text can have inside a longer one,
// the characters of the base64 that depend on it alone.
func withinBase64(text string) []string {
	const bitsPerCharacter, fewestCharacters = 6, 6
	var cores []string
	for offset := range 3 {
		encoded := encode(append(make([]byte, offset), text...))
		start, end := (8*offset+bitsPerCharacter-1)/bitsPerCharacter, 8*(offset+len(text))/bitsPerCharacter
		if end-start >= fewestCharacters {
			cores = append(cores, encoded[start:end])
		}
	}
	return cores
}

// digests count as the secret, because they let anyone test guesses at it.
func digests(secret []byte) []string {
	a, b, c, d := md5.Sum(secret), sha1.Sum(secret), sha256.Sum256(secret), sha512.Sum512(secret)
	return []string{
		hex.EncodeToString(a[:]), hex.EncodeToString(b[:]), hex.EncodeToString(c[:]), hex.EncodeToString(d[:]),
		encode(c[:]), encode(d[:]),
	}
}

func encode(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

func distinct(texts []string) []string {
	slices.Sort(texts)
	return slices.DeleteFunc(slices.Compact(texts), func(text string) bool { return text == "" })
}
