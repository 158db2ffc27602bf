package mask

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/spelling"
	"terraform-provider-kubernetes/internal/tree"
)

// A Source is what a bundle's configuration, or its state, tells of its secrets.
type Source struct {
	// Listed is sensitive_values. While that is nil, free text is masked too.
	Listed []string
	// Given returns the strings that the chart is given, any of which may be a secret. It may be nil.
	Given func() []string
	// Texts has the manifests of each text or chart, under any name for it. An HCL object is a text by itself.
	// A text is known whole or not at all, so its masks are the same in both of Terraform's plans.
	Texts map[string][]tree.Object
}

// Secrets are the values that a bundle masks wherever they stand. They are safe for concurrent use.
type Secrets struct {
	listed *spelling.Finder
	// given is nil once sensitive_values has said what is secret.
	given  func() *spelling.Finder
	byText map[string]*spelling.Finder
	// inMessages also has the secrets of the other texts, and the former ones.
	inMessages *report.Secrets
}

// NewSecrets finds the secrets of a configuration. Former ones, those of state, are hidden only in
// messages: an entry must not depend on them, since the next refresh no longer knows them.
func NewSecrets(current Source, former ...Source) *Secrets {
	s := &Secrets{listed: spelling.NewFinder(listedSpellings(current.Listed)), byText: map[string]*spelling.Finder{}}
	if current.Listed == nil {
		s.given = sync.OnceValue(func() *spelling.Finder {
			if current.Given == nil {
				return nil
			}
			return spelling.NewFinder(listedSpellings(current.Given()))
		})
	}
	for name, manifests := range current.Texts {
		var spellings []string
		for _, value := range secretValues(manifests) {
			spellings = append(spellings, spelling.Telltales(value)...)
		}
		s.byText[name] = spelling.NewFinder(spellings)
	}
	s.inMessages = report.NewSecrets(func() (values []string) {
		for _, source := range append([]Source{current}, former...) {
			values = append(values, source.Listed...)
			for _, manifests := range source.Texts {
				values = append(values, secretValues(manifests)...)
			}
		}
		return values
	})
	return s
}

// Revealing returns a test for the texts that hold a value of a Secret among the manifests.
func Revealing(manifests []tree.Object) func(text string) bool {
	return NewSecrets(Source{Texts: map[string][]tree.Object{"": manifests}}).Masker(Options{}).reveals
}

// Copies returns the annotations of a Secret that hold one of its values, as those do in which tools
// keep what they have applied. It returns none for another kind.
func Copies(object tree.Object) (places tree.Paths) {
	annotations, _ := kinds.Annotations.Get(object).(tree.Object)
	if len(annotations) == 0 || len(ownValues(object)) == 0 {
		return nil
	}
	reveals := Revealing([]tree.Object{object})
	for key := range annotations {
		if reveals(tree.Text(annotations, key)) {
			places = append(places, kinds.Annotations.Child(tree.Key(key)))
		}
	}
	return places
}

// listedSpellings takes a value however short it is.
func listedSpellings(listed []string) []string {
	var spellings []string
	for _, secret := range listed {
		for _, reading := range spelling.Readings(secret) {
			if len(reading) >= spelling.Shortest || reading == secret || reading == strings.TrimSpace(secret) {
				spellings = append(append(spellings, spelling.Telltales(reading)...), spelling.Lines(reading)...)
			}
		}
	}
	return spellings
}

// secretValues returns the values of a text's Secrets, but for those that are too short or too public to look for.
// Their single lines do not count: those of a configuration file are all over its neighbours.
func secretValues(manifests []tree.Object) []string {
	var values []string
	for _, manifest := range manifests {
		for _, value := range ownValues(manifest) {
			values = append(values, spelling.Readings(value)...)
		}
	}
	if len(values) == 0 {
		return nil
	}
	public := publicText(manifests)
	return slices.DeleteFunc(values, func(value string) bool {
		value = strings.TrimSpace(value)
		return len(value) < spelling.Distinctive || strings.Contains(public, strings.ToLower(value))
	})
}

// ownValues returns the values of a Secret as its pods read them, and nothing for another kind.
func ownValues(manifest tree.Object) []string {
	alias := kinds.For(kinds.RefOf(manifest).GroupKind()).Alias
	if alias == nil {
		return nil
	}
	var values []string
	for _, field := range []string{alias.Plain, alias.Encoded} {
		entries, _ := manifest[field].(tree.Object)
		for _, v := range entries {
			text, _ := tree.ScalarText(v)
			if decoded, err := base64.StdEncoding.DecodeString(text); field == alias.Encoded && err == nil {
				text = string(decoded)
			}
			if !isPlaceholder(text) {
				values = append(values, text)
			}
		}
	}
	return values
}
