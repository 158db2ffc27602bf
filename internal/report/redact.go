package report

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"terraform-provider-kubernetes/internal/tree"
)

// Hidden stands in a message where a secret was.
const Hidden = "(sensitive value)"

// shortest is the length below which a secret is hidden only where it stands
// in quotes or as a value. Hiding every "a" would leave no message.
const shortest = 4

// Conceal has every string and number inside values hidden in what the operation says.
func Conceal(ctx context.Context, values ...any) {
	r := from(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, v := range values {
		for _, path := range tree.Find(v, tree.IsScalar) {
			r.secrets = append(r.secrets, path.Get(v))
		}
	}
}

// ConcealEchoes has every value hidden that the server's validation quotes. It
// is for an object that may hold a secret anywhere.
func ConcealEchoes(ctx context.Context) {
	r := from(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.discreet = true
}

var echoed = regexp.MustCompile(`((?:Invalid|Unsupported|Duplicate) value: |Not found: )"(?:[^"\\]|\\.)*"`)

// Redact hides the concealed values in text, in any of the spellings in which
// a server or a webhook echoes a value.
func (r *Report) Redact(text string) string {
	r.mu.Lock()
	if r.discreet {
		text = echoed.ReplaceAllString(text, "${1}"+Hidden)
	}
	r.mu.Unlock()
	for _, secret := range r.spellings() {
		if len(secret) >= shortest {
			text = strings.ReplaceAll(text, secret, Hidden)
		} else if strings.Contains(text, secret) {
			asValue := regexp.MustCompile(`(["']|[Vv]alue: ?)` + regexp.QuoteMeta(secret) + `(["':,}]|$)`)
			text = asValue.ReplaceAllString(text, "${1}"+Hidden+"${2}")
		}
	}
	return text
}

// spellings puts the longest first, so that no secret is left in part.
func (r *Report) spellings() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var all []string
	for _, secret := range r.secrets {
		if _, isBool := secret.(bool); isBool {
			continue
		}
		text, _ := tree.ScalarText(secret)
		all = append(all, Spellings(text)...)
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			all = append(all, Spellings(string(decoded))...)
		}
	}
	// The object's name stands above every message, so hiding it would only give away that it is a secret.
	all = slices.DeleteFunc(all, func(text string) bool { return strings.Contains(r.subject, text) || !utf8.ValidString(text) })
	slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}

// Spellings returns the ways in which a secret may stand inside a longer text.
func Spellings(secret string) []string {
	inJSON, _ := json.Marshal(secret) //nolint:errchkjson // A string always encodes.
	unquote := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	spellings := []string{
		secret,
		base64.StdEncoding.EncodeToString([]byte(secret)),
		unquote(strconv.Quote(secret)),
		unquote(string(inJSON)),
		strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%#v", []byte(secret)), "[]byte{"), "}"),
	}
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) >= 2*shortest {
			spellings = append(spellings, line)
		}
	}
	return spellings
}
