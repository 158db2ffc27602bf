package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/suggest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// sensitiveFields returns the sensitive paths into a fitted manifest. The
// kind's own hold unless the list is empty, or says which of them it means.
func (t target) sensitiveFields(s Settings) tree.Paths {
	named, usual := t.kind.Stored(s.SensitiveFields), t.kind.Stored(t.kind.Rules.Sensitive)
	if s.SensitiveFields != nil && len(named) == 0 || slices.ContainsFunc(named, usual.Overlap) {
		return named
	}
	return append(named, usual...)
}

// conceal keeps the sensitive values of the given objects out of messages.
func (t target) conceal(ctx context.Context, s Settings, objects ...tree.Object) {
	for _, object := range objects {
		for _, pattern := range t.sensitiveFields(s) {
			for _, place := range pattern.Pattern().Expand(object) {
				report.Conceal(ctx, place.Get(object))
			}
		}
	}
}

// checkSensitiveFields refuses a path that misses a declared key by a slip, and would leave its value in the open.
func (c *change) checkSensitiveFields() error {
	whole, hidden := morph.Merge(c.declared, c.writeOnly.values, c.kind.Schema), c.sensitiveFields(c.config.Settings)
	var faults []error
	for i, path := range c.kind.Stored(c.config.SensitiveFields) {
		if meant := c.meantBy(path, whole); meant != nil && !hidden.Cover(meant) {
			faults = append(faults, fmt.Errorf("sensitive_fields names %s, which the manifest lacks, and leaves %s in the open. Name that instead, or remove the path",
				c.config.SensitiveFields[i], meant))
		}
	}
	return errors.Join(faults...)
}

// shortestSlip keeps short keys, such as key and kid, from passing for each other.
const shortestSlip = 6

// meantBy returns the place that a path misses for want of brackets around a key
// with dots, or nil. Where the kind would hide all keys, a misspelling counts too.
func (t target) meantBy(path tree.Path, manifest tree.Object) tree.Path {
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
	if at < 0 && len(written) >= shortestSlip && t.kind.Rules.Sensitive.Cover(path) {
		at = slices.IndexFunc(keys, func(key string) bool { return suggest.IsSlip(key, written) })
	}
	if at < 0 {
		return nil
	}
	return path[:depth].Child(tree.Key(keys[at]))
}
