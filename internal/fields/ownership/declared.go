package ownership

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// surelyDeclared reports whether a manifest has all the fields of a set in the FieldsV1 format, the
// stamp apart. Each refresh asks this of each object, so it decodes no set, and says no where in doubt.
func surelyDeclared(fields, declared any) bool {
	set, _ := fields.(tree.Object)
	for element, inner := range set {
		var value any
		switch kind, name, _ := strings.Cut(element, ":"); {
		case element == "." || name == kinds.StampAnnotation:
			continue
		case kind == "f":
			object, _ := declared.(tree.Object)
			if value = object[name]; value == nil && name == "annotations" {
				value = tree.Object{}
			}
		case kind == "k" || kind == "v":
			value = itemOf(declared, name)
		}
		if value == nil || !surelyDeclared(inner, value) {
			return false
		}
	}
	return true
}

// mostItems bounds the lists that are searched item by item.
const mostItems = 64

// itemOf returns the item of a list that has the keys, or is the value, in a JSON text. The server
// names an item by the default of a key that it lacks, as it does a port by TCP.
func itemOf(list any, text string) any {
	items, _ := list.([]any)
	var wanted any
	if len(items) > mostItems || json.Unmarshal([]byte(text), &wanted) != nil {
		return nil
	}
	keys, hasKeys := wanted.(tree.Object)
	at := slices.IndexFunc(items, func(item any) bool {
		object, _ := item.(tree.Object)
		for key, value := range keys {
			if isDefault := object[key] == nil && value == "TCP"; !isDefault && !tree.Equal(object[key], value) {
				return false
			}
		}
		return hasKeys || tree.Equal(item, wanted)
	})
	if at < 0 {
		return nil
	}
	return items[at]
}
