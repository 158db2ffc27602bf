package hook

import (
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// Helm reads its annotations from a document, and so takes a List for one hook, or keeps it whole. A bundle
// knows only the items, so those get the annotations.

// listName holds the name of the List that a hook has come in, which is mostly empty.
var listName = kinds.Annotations.Child(tree.Key("terraform.local/list"))

// HandDown gives an item the annotations of Helm that its List has.
func HandDown(list, item tree.Object) {
	annotations, _ := kinds.Annotations.Get(list).(tree.Object)
	for key, value := range annotations {
		if strings.HasPrefix(key, "helm.sh/") {
			kinds.Annotations.Child(tree.Key(key)).Set(item, value)
		}
	}
	if annotations[helm.events] != nil {
		listName.Set(item, kinds.RefOf(list).Name)
	}
}

// SortName returns the name that orders the hooks of one weight. The items of a List share one, so that their
// kinds decide: Helm writes them all before it waits for a Job among them.
func SortName(manifest tree.Object, own string) string {
	if name, isItem := listName.Get(manifest).(string); isItem {
		return name
	}
	return own
}
