package kinds

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/tree"
)

// Free text is the strings of an object in which a secret can stand. Terraform shows a provider no
// sensitivity marks, so the provider repeats none of them until it is told what is secret. The table
// needs no schema, so that both of Terraform's plans agree on it.

var (
	// freeEndings are how the paths of free text end in a built-in kind.
	freeEndings = paths(
		"containers[*].args", "containers[*].command", "initContainers[*].args", "initContainers[*].command",
		"ephemeralContainers[*].args", "ephemeralContainers[*].command", "exec.command",
		"env[*].value", "httpHeaders[*].value",
		"httpGet.path", "clientConfig.url", "gitRepo.repository", "azureDisk.diskURI",
		"csi.volumeAttributes", "flexVolume.options", "spec.mountOptions", "opaque.parameters",
	)
	// freeFields are the top-level fields of free text. A Secret's data is more than that: see [Rules.Sensitive].
	freeFields = map[schema.GroupKind][]string{
		{Kind: "ConfigMap"}:                             {"data", "binaryData"},
		{Group: storage, Kind: "StorageClass"}:          {"parameters", "mountOptions"},
		{Group: storage, Kind: "VolumeAttributesClass"}: {"parameters"},
	}

	// In a custom kind every string is free text, but for those that name something.
	namingKeys    = []string{"name", "namespace", "kind", "apiVersion", "apiGroup", "group", "image"}
	namingEndings = paths("image.registry", "image.repository", "image.tag", "image.digest")
	// freeMaps have keys that the user chooses, so that a key such as "name" says nothing.
	freeMaps = []string{"annotations", "data", "stringData"}
)

// A verdict is what the table says of one place, whatever it says of the places above.
type verdict int

const (
	// neutral places are not free text, but may have some inside.
	neutral verdict = iota
	// never places have none inside either.
	never
	// ifText places are free text if they hold a string or a list of strings.
	ifText
	// ifTextOrMap places are so too if they hold a map.
	ifTextOrMap
	// whole places are free text, with all that they hold.
	whole
)

// A textTable is the table for one kind.
type textTable struct {
	isBuiltIn bool
	fields    []string
	bulk      tree.Paths
}

func textTableOf(kind schema.GroupKind) textTable {
	return textTable{isBuiltIn: BuiltIn(kind.Group), fields: freeFields[kind], bulk: table[kind].Bulk}
}

// judge takes a path that ends in a key.
func (t textTable) judge(path tree.Path, key string) verdict {
	switch {
	case key == "annotations" && len(path) > 1 && path[len(path)-2] == tree.Key("metadata"):
		return whole
	case len(path) == 1 && key == "status", len(path) > 1 && path[0] == tree.Key("metadata"), t.bulk.Cover(path):
		return never
	case t.isBuiltIn:
		if len(path) == 1 && slices.Contains(t.fields, key) || endsIn(path, freeEndings) {
			return whole
		}
		return neutral
	case key == "labels" || strings.HasSuffix(key, "Labels"):
		return never
	case slices.Contains(freeMaps, key) || strings.HasSuffix(key, "Annotations"):
		return ifTextOrMap
	case len(path) == 1 && key == "metadata", slices.Contains(namingKeys, key), endsIn(path, namingEndings),
		strings.HasSuffix(key, "Name"), strings.HasSuffix(key, "Names"):
		return neutral
	}
	return ifText
}

func endsIn(path tree.Path, endings tree.Paths) bool {
	last, _ := path[len(path)-1].(tree.Key)
	return slices.ContainsFunc(endings, func(ending tree.Path) bool {
		key, _ := ending[len(ending)-1].(tree.Key)
		return key == last && len(ending) <= len(path) && ending.Overlaps(path[len(path)-len(ending):])
	})
}

func (v verdict) takes(value any) bool {
	_, isMap := value.(tree.Object)
	return v == whole || v >= ifText && isText(value) || v == ifTextOrMap && isMap
}

// isText reports whether a value is a string, or a list with a string among its items.
func isText(v any) bool {
	list, _ := v.([]any)
	_, isString := v.(string)
	return isString || slices.ContainsFunc(list, isText)
}

func isOpen(v any) bool {
	list, isList := v.([]any)
	return v == nil || tree.IsUnknown(v) || isList && len(list) == 0
}

// FreeText returns the outermost places of free text in an object of a kind, in no order. Each ends in a key.
// Annotations, data and lists of strings are one place each.
func FreeText(kind schema.GroupKind, object tree.Object) tree.Paths {
	return FreeTextLike(kind, object, func(tree.Path) any { return nil })
}

// FreeTextLike is [FreeText] for an object whose fields may have no type yet. It judges a null, an
// unknown and an empty list by the value that likely returns for its place.
func FreeTextLike(kind schema.GroupKind, object tree.Object, likely func(tree.Path) any) (places tree.Paths) {
	t := textTableOf(kind)
	var visit func(v any, path tree.Path)
	visit = func(v any, path tree.Path) {
		list, _ := v.([]any)
		for i, item := range list {
			visit(item, append(path, tree.Index(i)))
		}
		fields, _ := v.(tree.Object)
		for key, child := range fields {
			place := append(path, tree.Key(key)) //nolint:gocritic // A path that is kept is cloned.
			if verdict := t.judge(place, key); verdict.takes(child) || verdict >= ifText && isOpen(child) && verdict.takes(likely(place)) {
				places = append(places, slices.Clone(place))
			} else if verdict != never {
				visit(child, place)
			}
		}
	}
	visit(object, make(tree.Path, 0, 16))
	return places
}

// IsFreeText reports whether a string at a path or pattern would be free text, or a part of some.
func IsFreeText(kind schema.GroupKind, path tree.Path) bool {
	t, last := textTableOf(kind), neutral
	for i, step := range path {
		key, isKey := step.(tree.Key)
		if !isKey {
			last = min(last, ifText)
			continue
		}
		if last == ifTextOrMap {
			return true
		}
		if last = t.judge(path[:i+1], string(key)); last == whole || last == never {
			break
		}
	}
	return last >= ifText
}
