package intent

import (
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// A null in a text is sent where it has an effect. But yamlencode writes a null for each value that is
// not set, so one that state has and that was not sent stays unsent.

// sentNulls returns the nulls of the manifest in state that are part of what it declares.
func (p *Prior) sentNulls(kind morph.Kind) tree.Paths {
	if len(p.Baseline.Nulls) == 0 && !p.Unwritten {
		return nil
	}
	return slices.DeleteFunc(kind.Nulls(p.Manifest), func(path tree.Path) bool { return !p.Unwritten && !p.Baseline.sent(path) })
}

func (b Baseline) sent(null tree.Path) bool {
	_, found := slices.BinarySearch(b.Nulls, null.String())
	return found
}

// fitted returns the manifest in state as it was sent. If the schema has changed since, the next write reports that.
func (p *Prior) fitted(kind morph.Kind) tree.Object {
	fitted, _ := kind.Fit(p.Manifest, p.sentNulls(kind)...)
	return fitted
}

// nullsToSend returns the nulls of a configured manifest that are part of what it declares. Prior may be nil.
func nullsToSend(kind morph.Kind, manifest tree.Object, prior *Prior) tree.Paths {
	nulls := kind.Nulls(manifest)
	if prior == nil || prior.Unwritten {
		return nulls
	}
	toPrior := kind.Schema.Translator(manifest, prior.Manifest)
	return slices.DeleteFunc(nulls, func(path tree.Path) bool {
		place, found := toPrior.Translate(path)
		return found && place.IsNull(prior.Manifest) && !prior.Baseline.sent(place)
	})
}

// WithNulls returns a baseline with the nulls that the change declares.
func (c *Change) WithNulls(b Baseline) Baseline {
	b.Nulls = nil
	for _, path := range c.nulls {
		b.Nulls = append(b.Nulls, path.String())
	}
	slices.Sort(b.Nulls)
	return b
}

// HasNulls reports whether a configured manifest declares the same nulls as the one in state, which
// equals it in all else. It needs no schema.
func (b Baseline) HasNulls(prior, configured tree.Object) bool {
	sent := 0
	for _, path := range kinds.Nulls(configured) {
		if !path.IsNull(prior) {
			return false
		}
		if b.sent(path) {
			sent++
		}
	}
	return sent == len(b.Nulls)
}
