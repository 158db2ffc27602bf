package report

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/report/spelling"
)

// Hidden stands in a message where a secret was.
const Hidden = "(sensitive value)"

// A concealment is what one report hides.
type concealment struct {
	// values are the report's own secrets, and own is made from them.
	values []string
	own    *Secrets
	shared []*Secrets
	// quoted values are hidden only where they stand as a value.
	quoted []string
	// discreet hides every value that the server quotes.
	discreet bool
}

func conceal(ctx context.Context, change func(*concealment)) {
	r := from(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.concealed)
}

// Conceal has every string and number inside values hidden in what the operation says.
func Conceal(ctx context.Context, values ...any) {
	if texts := textsOf(values); len(texts) > 0 {
		conceal(ctx, func(c *concealment) {
			all := append(c.values, texts...) //nolint:gocritic // Secrets that were made earlier keep their shorter slice.
			c.values, c.own = all, NewSecrets(func() []string { return all })
		})
	}
}

// ConcealShared is [Conceal] for values that many reports hide.
func ConcealShared(ctx context.Context, secrets *Secrets) {
	conceal(ctx, func(c *concealment) {
		if !slices.Contains(c.shared, secrets) {
			c.shared = append(c.shared, secrets)
		}
	})
}

// ConcealTexts is [Conceal] for texts that only may be secrets. It spares what is short, and what occurs in
// the public text. It calls find at most once, and only if there is something to say.
func ConcealTexts(ctx context.Context, find func() (texts []string, public string)) {
	ConcealShared(ctx, &Secrets{sync.OnceValue(func() spelled { return spellTexts(find()) })})
}

// ConcealQuoted has values hidden only where a message quotes them. It is for those that are ordinary words too.
func ConcealQuoted(ctx context.Context, values ...any) {
	conceal(ctx, func(c *concealment) { c.quoted = append(c.quoted, textsOf(values)...) })
}

// ConcealEchoes has every value hidden that the server's validation quotes. It
// is for an object that may hold a secret anywhere.
func ConcealEchoes(ctx context.Context) {
	conceal(ctx, func(c *concealment) { c.discreet = true })
}

var (
	quotation = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	echoed    = regexp.MustCompile(`((?:Invalid|Unsupported|Duplicate) value: |Not found: )` + quotation.String())
)

// quotedParts returns where a message quotes a part of a text, such as the query of a URL. That is after the
// server's verdict on a value, or anywhere once a text is repeated whole, since a parser then says where it stopped.
func (s spelled) quotedParts(message string) (spans []spelling.Span) {
	pattern := echoed
	if s.finder.Finds(message) {
		pattern = quotation
	}
	for _, match := range pattern.FindAllStringIndex(message, -1) {
		start, end := match[0]+strings.IndexByte(message[match[0]:], '"'), match[1]
		part, _ := strconv.Unquote(message[start:end])
		if !s.spares(part) && slices.ContainsFunc(s.texts, func(text string) bool { return strings.Contains(text, part) }) {
			spans = append(spans, spelling.Span{Start: start + 1, End: end - 1})
		}
	}
	return spans
}

// Redact hides the concealed values in text, in any of their spellings.
func (r *Report) Redact(text string) string {
	concealed, subject := r.concealment()
	if concealed.discreet {
		text = echoed.ReplaceAllString(text, "${1}"+Hidden)
	}
	var spans []spelling.Span
	var short []string
	for _, secrets := range r.secrets() {
		spans, short = slices.Concat(spans, secrets.finder.Spans(text), secrets.quotedParts(text)), append(short, secrets.short...)
	}
	for _, value := range concealed.quoted {
		short = append(short, spelling.Escaped(value)...)
	}
	for _, secret := range short {
		spans = append(spans, asValue(text, secret)...)
	}
	// The object's name stands above every message, so hiding it would only give away that it is a secret.
	spans = slices.DeleteFunc(spans, func(s spelling.Span) bool { return strings.Contains(subject, text[s.Start:s.End]) })
	return spelling.Replace(text, spans, Hidden)
}

func (r *Report) concealment() (_ concealment, subject string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.concealed, r.subject
}

// secrets returns those of the report, and of the operation that it is a part of.
func (r *Report) secrets() []spelled {
	var all []spelled
	for ; r != nil; r = r.outer {
		concealed, _ := r.concealment()
		if concealed.own != nil {
			all = append(all, concealed.own.spelled())
		}
		for _, secrets := range concealed.shared {
			all = append(all, secrets.spelled())
		}
	}
	return all
}
