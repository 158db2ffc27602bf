package report

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/report/spelling"
	"terraform-provider-kubernetes/internal/tree"
)

// Secrets are values to hide, which many reports can share. They cost nothing until there is something to say.
type Secrets struct{ spelled func() spelled }

type spelled struct {
	all    []string
	finder *spelling.Finder
	// short ones are hidden only where they stand as a value. Hiding every "a" would leave no message.
	short []string
	// texts and public are those of [ConcealTexts], the second in lower case.
	texts  []string
	public string
}

// NewSecrets calls values at most once.
func NewSecrets(values func() []string) *Secrets {
	return &Secrets{sync.OnceValue(func() spelled { return spell(values()) })}
}

func spell(values []string) spelled {
	var s spelled
	for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
		for _, reading := range spelling.Readings(value) {
			for _, text := range append(spelling.Of(reading), spelling.Lines(reading)...) {
				if len(text) < spelling.Shortest {
					s.short = append(s.short, text)
				} else {
					s.all = append(s.all, text)
				}
			}
		}
	}
	s.finder = spelling.NewFinder(s.all)
	return s
}

func spellTexts(texts []string, public string) spelled {
	s := spelled{texts: texts, public: strings.ToLower(public)}
	for _, text := range slices.DeleteFunc(slices.Clone(texts), s.spares) {
		s.all = append(s.all, slices.Concat(spelling.Telltales(text), spelling.Escaped(text), spelling.Lines(text))...)
	}
	s.all = slices.DeleteFunc(s.all, s.spares)
	s.finder = spelling.NewFinder(s.all)
	return s
}

func (s spelled) spares(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) < spelling.Distinctive || len(text) <= len(s.public) && strings.Contains(s.public, strings.ToLower(text))
}

// textsOf returns every string and number inside values.
func textsOf(values []any) []string {
	var texts []string
	for _, path := range tree.Find(values, tree.IsScalar) {
		if _, isBool := path.Get(values).(bool); !isBool {
			text, _ := tree.ScalarText(path.Get(values))
			texts = append(texts, text)
		}
	}
	return texts
}

// asValue returns where a message has a secret in quotes, or after the word "value".
func asValue(message, secret string) []spelling.Span {
	if !strings.Contains(message, secret) {
		return nil
	}
	pattern, err := regexp.Compile("(?:[\"'`]|[Vv]alue: ?)(" + regexp.QuoteMeta(secret) + ")(?:[\"'`:,}]|$)")
	if err != nil {
		// It is a part of a character, which no message quotes.
		return nil
	}
	var spans []spelling.Span
	for _, match := range pattern.FindAllStringSubmatchIndex(message, -1) {
		spans = append(spans, spelling.Span{Start: match[2], End: match[3]})
	}
	return spans
}
