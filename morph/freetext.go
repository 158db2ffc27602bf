package morph

import (
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// WithFreeText returns an object from state with the free text that it lacks, taken from the content of
// the live one. What state holds under the sensitive paths is complete, and stays as it is.
func (k Kind) WithFreeText(seen, content tree.Object, sensitive tree.Paths) tree.Object {
	kind, completed := kinds.RefOf(content).GroupKind(), tree.Copy(seen)
	places := kinds.FreeText(kind, content)
	// A list item's key can be free text, so the items are paired without it.
	toSeen := k.Schema.Translator(without(content, places), without(seen, kinds.FreeText(kind, seen)))
	for _, place := range places {
		target, found := toSeen.Translate(place)
		if !found || target[:len(target)-1].Get(seen) == nil || sensitive.Cover(place) && target.Get(seen) != nil {
			continue
		}
		for _, path := range tree.Find(place.Get(content), isLeaf) {
			if leaf := target.Child(path...); leaf.Get(seen) == nil {
				leaf.Set(completed, place.Child(path...).Get(content))
			}
		}
	}
	return completed
}
