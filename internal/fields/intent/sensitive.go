package intent

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report/suggest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Sensitive returns the sensitive paths into a fitted manifest. They include the kind's defaults, such
// as a Secret's data, unless sensitive_fields is [] or names a path that overlaps with those.
func (p Policy) Sensitive(kind morph.Kind) tree.Paths {
	named, usual := kind.Stored(p.SensitiveFields), kind.Stored(kind.Rules.Sensitive)
	if p.SensitiveFields != nil && len(named) == 0 || slices.ContainsFunc(named, usual.Overlap) {
		return named
	}
	return append(named, usual...)
}

// Secrets returns the values in an object that no message may show.
func (p Policy) Secrets(kind morph.Kind, object tree.Object) []any {
	var secrets []any
	for _, pattern := range p.Sensitive(kind) {
		for _, place := range pattern.Pattern().Expand(object) {
			secrets = append(secrets, place.Get(object))
		}
	}
	return secrets
}

// Secrets returns the sensitive and write-only values in a live object.
func (c *Change) Secrets(live tree.Object) []any {
	return append(c.Policy.Secrets(c.Kind, live), morph.Resolve(c.WriteOnly.Outline, c.Kind.Schema, live))
}

// Hidden returns patterns for the places that may hold a sensitive or write-only value.
func (c *Change) Hidden() tree.Paths {
	hidden := append(c.Policy.Sensitive(c.Kind), morph.Placeholders(c.WriteOnly.Outline)...)
	for i, path := range hidden {
		hidden[i] = path.Pattern()
	}
	return hidden
}

// SensitiveEitherWay returns the paths that are sensitive before an update or
// after it, or nil if those before will do.
func (c *Change) SensitiveEitherWay() tree.Paths {
	before := c.Prior.Policy.Sensitive(c.Kind)
	paths := slices.Clone(before)
	for _, path := range c.Policy.Sensitive(c.Kind) {
		// Its indexes count the items of a manifest that state does not hold.
		if pattern := path.Pattern(); !paths.Contain(pattern) {
			paths = append(paths, pattern)
		}
	}
	if len(paths) == len(before) {
		return nil
	}
	return paths
}

// checkSensitiveFields refuses a path that looks like a mistyped declared key, because that key's
// value would stay visible.
func (p Policy) checkSensitiveFields(kind morph.Kind, manifest tree.Object) error {
	var faults []error
	for i, path := range kind.Stored(p.SensitiveFields) {
		if meant := meantBy(path, kind.Rules, manifest); meant != nil && !p.Sensitive(kind).Cover(meant) {
			faults = append(faults, fmt.Errorf("sensitive_fields names %s, which the manifest lacks, so plans would print %s. Name that path instead, or remove this one",
				p.SensitiveFields[i], meant))
		}
	}
	return errors.Join(faults...)
}

// shortestSlip is the shortest key that is checked for typos. Short ones, such as key and kid, are
// often alike on purpose.
const shortestSlip = 6

// meantBy returns the declared place that a path was probably meant to name, or nil. It recognises a
// key with dots that lacks its brackets. Within what the kind hides by default, such as a Secret's
// data, it also recognises a misspelled key.
func meantBy(path tree.Path, rules kinds.Rules, manifest tree.Object) tree.Path {
	if path.Get(manifest) != nil {
		return nil
	}
	depth := 0
	for depth < len(path) && len(tree.Steps(path[:depth+1].Get(manifest))) > 0 {
		depth++
	}
	parent, _ := path[:depth].Get(manifest).(tree.Object)
	var parts []string
	for _, step := range path[depth:] {
		key, _ := step.(tree.Key)
		parts = append(parts, string(key))
	}
	written, keys := strings.Join(parts, "."), tree.Keys(parent)
	at := slices.Index(keys, written)
	if at < 0 && len(written) >= shortestSlip && rules.Sensitive.Cover(path) {
		at = slices.IndexFunc(keys, func(key string) bool { return suggest.IsSlip(key, written) })
	}
	if at < 0 {
		return nil
	}
	return path[:depth].Child(tree.Key(keys[at]))
}
