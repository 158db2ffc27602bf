package mask

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/spelling"
	"terraform-provider-kubernetes/internal/tree"
)

// Conceal keeps an object's free text and masked values, and all of the bundle's secrets, out of what is said about it.
func (m Masker) Conceal(ctx context.Context, manifest tree.Object) {
	ConcealFreeText(ctx, manifest)
	if m.inMessages != nil {
		report.ConcealShared(ctx, m.inMessages)
	}
	if m.all {
		report.ConcealEchoes(ctx)
	}
	for _, place := range m.places(manifest) {
		conceal(ctx, place.Get(manifest), !m.all)
	}
}

// conceal hides a short value that is not known to be a secret only where it is quoted,
// since it mostly occurs as an ordinary word.
func conceal(ctx context.Context, v any, isSecret bool) {
	switch text, isScalar := tree.ScalarText(v); {
	case isPlaceholder(v) || v == "":
	case isSecret || !isScalar || len(text) >= spelling.Distinctive:
		report.Conceal(ctx, v)
	default:
		report.ConcealQuoted(ctx, v)
	}
}

// ConcealLive does for messages what [Masker.Shown] does for drift: in an object that has ever had a mask, it
// hides the live values that differ from the declared ones. After a failed rotation only the cluster has the old
// secret. The manifests are the configured one and that of state, either of which may be nil.
func (m Masker) ConcealLive(ctx context.Context, live tree.Object, manifests ...tree.Object) {
	if !slices.ContainsFunc(manifests, m.EverMasked) {
		return
	}
	for _, manifest := range manifests {
		for _, place := range m.places(manifest) {
			m.concealPredecessors(ctx, place, manifest, live)
		}
	}
	for _, v := range undeclared(live, manifests) {
		conceal(ctx, v, false)
	}
}

// undeclared returns the live scalars that stand at a declared place, and that no manifest has anywhere.
// It looks in every item of a list, since the cluster may have them in another order.
func undeclared(live tree.Object, manifests []tree.Object) []any {
	declared, patterns := map[any]bool{}, tree.PathSet{}
	for _, manifest := range manifests {
		for _, path := range tree.Find(manifest, tree.IsScalar) {
			declared[path.Get(manifest)] = true
			patterns.Add(path.Pattern())
		}
	}
	var values []any
	for _, path := range tree.Find(live, tree.IsScalar) {
		if v := path.Get(live); !declared[v] && patterns.Cover(path) && !kinds.Naming.Contain(path) {
			values = append(values, v)
		}
	}
	return values
}

// concealPredecessors hides the part of a live text that stands where the declared one has its secrets, such as
// the old password in a connection string. A message may quote that by itself.
func (m Masker) concealPredecessors(ctx context.Context, place tree.Path, manifest, live tree.Object) {
	declared, _ := place.Get(manifest).(string)
	spans := append(m.listed.Spans(declared), m.ofText.Spans(declared)...)
	if len(spans) == 0 {
		return
	}
	around := strings.Split(spelling.Replace(declared, spans, "\x00"), "\x00")
	for _, at := range place.Pattern().Expand(live) {
		text, _ := at.Get(live).(string)
		for _, part := range between(text, around) {
			conceal(ctx, part, false)
		}
	}
}

// between returns what a text has between the given parts, or nothing if it is not made of them.
func between(text string, parts []string) (gaps []string) {
	text, begins := strings.CutPrefix(text, parts[0])
	text, ends := strings.CutSuffix(text, parts[len(parts)-1])
	if !begins || !ends {
		return nil
	}
	for _, part := range parts[1 : len(parts)-1] {
		gap, rest, found := strings.Cut(text, part)
		if !found {
			return nil
		}
		gaps, text = append(gaps, gap), rest
	}
	return append(gaps, text)
}
