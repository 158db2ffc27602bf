package mask

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
)

// publicText joins the names, labels and images of some manifests, in lower case. A Secret's value that
// occurs there, such as the user "postgres", is no secret, and masking it would hide much of a plan.
func publicText(manifests []tree.Object) string {
	found := names{}
	for _, manifest := range manifests {
		found.add(manifest["apiVersion"], manifest["kind"])
		for field, v := range manifest {
			if field == "data" || field == "stringData" {
				// Its keys are names, and its values are not, even under the key "image".
				entries, _ := v.(tree.Object)
				found.addKeys(entries)
			} else {
				found.search(field, v)
			}
		}
	}
	return strings.ToLower(strings.Join(slices.Collect(maps.Keys(found)), "\x00"))
}

type names map[string]bool

func (n names) add(values ...any) {
	for _, v := range values {
		if text, isText := v.(string); isText {
			n[text] = true
		}
	}
}

func (n names) addKeys(object tree.Object) {
	for key := range object {
		n[key] = true
	}
}

func (n names) addAllKeys(v any) {
	object, _ := v.(tree.Object)
	n.addKeys(object)
	for _, step := range tree.Steps(v) {
		n.addAllKeys(tree.Path{step}.Get(v))
	}
}

// search looks in the value of a field, which may hold a pod's template at any depth.
func (n names) search(field string, v any) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			object, _ := item.(tree.Object)
			n.add(object["name"], object["image"])
			n.search("", item)
		}
	case tree.Object:
		if field == "metadata" {
			labels, _ := v["labels"].(tree.Object)
			n.addKeys(labels)
			n.add(append(slices.Collect(maps.Values(labels)), v["name"], v["namespace"])...)
		}
		if field == "spec" {
			n.add(v["image"])
		}
		for key, child := range v {
			n.search(key, child)
		}
	}
}
